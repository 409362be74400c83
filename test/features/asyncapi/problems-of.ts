import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';

export function complaintOf(verified: { verify(): void }): string {
  try {
    verified.verify();
    return 'none';
  } catch (error) {
    return (error as Error).message;
  }
}

/** What `verify()` says once a service has published these events and got them back, or `none`. */
export async function problemsOf(
  options: BrokerOptions,
  events: Record<string, unknown>,
  prepare?: (broker: Broker) => void,
): Promise<string> {
  await using broker = await new Broker(options).start();
  await using shop = await Peer.connect(await broker.urlFor('shop'), 'shop', '#');
  prepare?.(broker);
  for (const [topic, payload] of Object.entries(events))
    await shop.publish(topic, payload === undefined ? '' : JSON.stringify(payload));
  await broker.trace.settled();
  return complaintOf(broker);
}
