import type { Broker } from 'choreo-rehearsal';
import { KAFKA } from '../setup/cluster';
import { brokerOn, settle, type Route } from '../setup/use-stage';
import type { Logs } from './logs';

/** The way by which a program's clients reach a Kafka. */
export interface Way extends AsyncDisposable {
  readonly isReal: boolean;
  urlFor(role: string): Promise<string>;
  /** Called when the clients have got everything, and are still connected. It throws if the recording is wrong. */
  check(logs: Logs): Promise<void>;
}

export type OpenWay = () => Promise<Way>;

export const directly: OpenWay = async () => ({
  isReal: true,
  urlFor: async () => KAFKA.url,
  check: async () => {},
  [Symbol.asyncDispose]: async () => {},
});

function story(from: unknown, place: unknown[], bytes: string, groups: unknown[] | 'aborted'): string {
  const fate = groups === 'aborted' ? groups : `got by ${[...new Set(groups)].sort()}`;
  return `${place.join(' ')} from ${from}: ${bytes.slice(0, 8)} (${bytes.length}), ${fate}`;
}

export function through(route: Route, prepare?: (broker: Broker) => void): OpenWay {
  return async () => {
    const broker = await brokerOn(route).start();
    prepare?.(broker);
    return {
      isReal: route === 'the tap',
      urlFor: (role) => broker.urlFor(role),
      async check({ entries, refused }) {
        await settle(broker);
        const recorded = broker.trace.messages.map(
          ({ from, url, partition, offset, raw, outcome, deliveries }) => {
            if (outcome === 'failed') return `${url} from ${from}: refused`;
            const groups = outcome === 'aborted' ? outcome : (deliveries ?? []).map(({ group }) => group);
            return story(from, [url, partition, offset], raw.toString('latin1'), groups);
          },
        );
        const sent = entries.map(({ from, topic, partition, offset, record, isAborted, groups }) =>
          story(from, [topic, partition, offset], record.value ?? '', isAborted ? 'aborted' : [...groups]),
        );
        sent.push(...refused.map(({ from, topic }) => `${topic} from ${from}: refused`));
        expect({ recorded: recorded.sort() }).toEqual({ recorded: sent.sort() });
      },
      [Symbol.asyncDispose]: () => broker.stop(),
    };
  };
}
