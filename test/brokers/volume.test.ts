import { useBroker } from './use-broker';

const COUNT = 100_000;
/** Unconfirmed publishes at a time; MQTT has only 65,535 packet ids. */
const WINDOW = 500;

const stage = useBroker();

test('none of 100,000 events is lost, repeated or reordered, on the wire or in the trace', async () => {
  const shop = await stage.join('shop');
  const bank = await stage.join('bank', 'ordered');
  for (let sent = 0; sent < COUNT; sent += WINDOW) {
    await Promise.all(
      Array.from({ length: WINDOW }, (_, index) => shop.publish('ordered', String(sent + index))),
    );
  }
  await stage.settled();

  const { messages } = stage.broker.trace;
  expect([bank.received.length, messages.length]).toEqual([COUNT, COUNT]);
  expect(bank.texts.findIndex((text, index) => text !== String(index))).toBe(-1);
  const misrecorded = messages.find(
    ({ raw, outcome, deliveries }, index) =>
      raw.toString() !== String(index) || outcome !== 'acknowledged' || deliveries.length !== 1,
  );
  expect(misrecorded).toBeUndefined();
}, 300_000);
