import { clock, messageOf, UsageError } from '@rehearsal/support';
import type { MqttClient } from 'mqtt';
import { newClientId, roundTrip, type OwnClients } from '../own-clients';

export const LINE = 'rehearsal/turns/';
const RENEW_EVERY = 5000;

/** A broker that crashes may keep a ticket and lose its will. Such a ticket is old, and nobody renews it. */
const STALE = { age: 120_000, silence: 3 * RENEW_EVERY };

interface Ticket {
  readonly issued: number;
  readonly heard: number;
}

function refusal(cause: string): UsageError {
  return new UsageError(
    `Runs take turns through retained messages under "rehearsal/", but ${cause}. ` +
      'Let the user read and write "rehearsal/#", or set isolate: false.',
  );
}

/**
 * Gets in line for the broker. Each run retains a ticket, which its will erases. Those that we hear of before our own
 * comes back are ahead of us.
 * @param patience How long our ticket may take to come back.
 */
export async function lineUp(
  clients: OwnClients,
  patience: number,
): Promise<{ client: MqttClient; turn: Promise<void> }> {
  const own = LINE + newClientId();
  const client = await clients.open({ will: { topic: own, payload: Buffer.alloc(0), qos: 1, retain: true } });
  const ahead = new Map<string, Ticket>();
  let isInLine = false;
  let onEcho = (): void => {};
  let onTurn = (): void => {};
  const turn = new Promise<void>((resolve) => (onTurn = resolve));
  client.on('message', (topic, payload) => {
    if (!topic.startsWith(LINE)) return;
    if (topic === own) isInLine = true;
    else if (payload.length === 0) ahead.delete(topic);
    else if (!isInLine || ahead.has(topic)) ahead.set(topic, { issued: Number(payload), heard: clock.now() });
    if (isInLine) onEcho();
    if (isInLine && ahead.size === 0) onTurn();
  });
  const renew = (): Promise<unknown> =>
    client.publishAsync(own, String(Math.round(clock.now())), { qos: 1, retain: true });
  let cancel = (): void => {};
  const tick = (): void => {
    cancel = clock.after(RENEW_EVERY, tick, { keepAlive: false });
    renew().catch(() => undefined);
    for (const [topic, { issued, heard }] of ahead) {
      const isStale = !(clock.now() - issued < STALE.age) && clock.now() - heard > STALE.silence;
      if (isStale) client.publish(topic, '', { qos: 1, retain: true });
    }
  };
  client.on('close', () => cancel());
  await new Promise<void>((resolve, reject) => {
    onEcho = resolve;
    cancel = clock.after(patience, () => reject(refusal('ours did not come back')));
    client.once('close', () => reject(refusal('the broker hung up on ours')));
    client
      .subscribeAsync(`${LINE}+`, { qos: 1 })
      .then(() => roundTrip(client))
      .then(renew)
      .catch((error: unknown) => reject(refusal(`the broker said: ${messageOf(error)}`)));
  }).finally(() => cancel());
  cancel = clock.after(RENEW_EVERY, tick, { keepAlive: false });
  return { client, turn };
}
