import type { Enlisted, EnlistScope } from '@rehearsal/faults';
import type { TestName } from '../result/mutation-result';

type Agent = typeof import('../suite/attach-agent');

/** Has the command's order carried out on each run, interceptor and broker that this process makes. */
export function awaitActors(testNow: () => TestName | undefined): void {
  (globalThis as unknown as EnlistScope)[Symbol.for('choreo-rehearsal.enlist')] = (enlisted: Enlisted) => {
    // Only now, so that a test that has none does not pay for loading Rehearsal.
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- import() would come too late for the actor's first message
    (require('../suite/attach-agent') as Agent).attachAgent(enlisted, testNow);
  };
}
