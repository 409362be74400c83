import type { Broker, BrokerOptions } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';
import { PATIENTLY, startTestBroker } from '../../support/test-broker';

export interface Stage {
  readonly broker: Broker;
  /** Connects a service of that name and role, subscribed to `filters`. */
  join(role: string, ...filters: string[]): Promise<Peer>;
  settled(): Promise<void>;
  /** Runs before the broker stops. */
  afterwards(cleanUp: () => unknown): void;
}

/** A new broker for each test. */
export function useBroker(options: BrokerOptions = {}, start = startTestBroker): Stage {
  let broker: Broker;
  const cleanUps: (() => unknown)[] = [];
  beforeEach(async () => {
    broker = await start(options);
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
    await broker.stop();
  });
  return {
    get broker() {
      return broker;
    },
    async join(role, ...filters) {
      const peer = await Peer.connect(await broker.urlFor(role), role, ...filters);
      cleanUps.push(() => peer[Symbol.asyncDispose]());
      return peer;
    },
    // With no quiet time, only what is counted as in flight keeps the wait open.
    settled: () => broker.trace.settled({ ...PATIENTLY, quietFor: 0 }),
    afterwards: (cleanUp) => void cleanUps.push(cleanUp),
  };
}
