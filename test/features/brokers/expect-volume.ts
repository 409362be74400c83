import type { Stage } from './use-broker';

/** Unconfirmed publishes at a time; MQTT has only 65,535 packet ids. */
const WINDOW = 500;

/** Sends `count` events from one service to another, and checks both the wire and the trace. */
export async function expectVolume(stage: Stage, count: number): Promise<void> {
  const shop = await stage.join('shop');
  const bank = await stage.join('bank', 'ordered');
  for (let sent = 0; sent < count; sent += WINDOW) {
    await Promise.all(
      Array.from({ length: WINDOW }, (_, index) => shop.publish('ordered', String(sent + index))),
    );
  }
  await stage.settled();

  const { messages } = stage.broker.trace;
  expect([bank.received.length, messages.length]).toEqual([count, count]);
  expect(bank.texts.findIndex((text, index) => text !== String(index))).toBe(-1);
  const misrecorded = messages.find(
    ({ raw, outcome, deliveries }, index) =>
      raw.toString() !== String(index) || outcome !== 'acknowledged' || deliveries.length !== 1,
  );
  expect(misrecorded).toBeUndefined();
}
