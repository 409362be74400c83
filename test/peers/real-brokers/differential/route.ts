import { setTimeout as sleep } from 'node:timers/promises';
import { Broker } from 'choreo-rehearsal';
import { TEST_BROKER_URL } from '../../../support/test-broker';
import { labelOf } from './payload';

/** How long one wait may last. Only a run that has gone wrong uses it up. */
export const PATIENCE = Number(process.env.DIFFERENTIAL_PATIENCE ?? 20_000);

/** What a program published, each as "role label". */
export interface Published {
  readonly effective: readonly string[];
  /** Refused or rolled back. The trace may have these, as long as it says that they came to nothing. */
  readonly voided: readonly string[];
}

/** The way by which a program's clients reach the real broker. */
export interface Route extends AsyncDisposable {
  urlFor(role: string): Promise<string>;
  /** Called when the clients owe nothing, and are still connected. It throws if the recording is wrong. */
  check(published: Published): Promise<void>;
}

export type OpenRoute = () => Promise<Route>;

export const directly: OpenRoute = async () => ({
  urlFor: async () => TEST_BROKER_URL!,
  check: async () => {},
  [Symbol.asyncDispose]: async () => {},
});

export function throughBroker(prepare?: (broker: Broker) => void): OpenRoute {
  return async () => {
    const broker = await new Broker(TEST_BROKER_URL, { timeout: Math.max(PATIENCE, 5000) }).start();
    prepare?.(broker);
    return {
      urlFor: (role) => broker.urlFor(role),
      async check({ effective, voided }) {
        await broker.trace.settled({ timeout: PATIENCE });
        broker.verify();
        const recorded = broker.trace.messages.flatMap(({ from, raw, outcome }) => {
          const event = `${from} ${labelOf(raw)}`;
          return voided.includes(event) && ['failed', 'dropped'].includes(outcome) ? [] : [event];
        });
        expect({ recorded: recorded.sort() }).toEqual({ recorded: effective.toSorted() });
      },
      [Symbol.asyncDispose]: () => broker.stop(),
    };
  };
}

/** Asks until the answer is the one that is due. */
export async function until(what: string, due: unknown, ask: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const isLast = Date.now() > deadline;
    const [found, wanted] = [JSON.stringify(await ask()), JSON.stringify(due)];
    if (found === wanted) return;
    if (isLast) throw new Error(`${what}: waited for ${wanted}, and have ${found}.`);
    await sleep(1);
  }
}

export async function inTime<T>(what: string, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} got no answer.`)), PATIENCE);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
