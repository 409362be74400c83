import type { Enlisted, EnlistScope } from '@rehearsal/faults';

// Under `rehearsal mutate`, jest runs this before each test file and before the project's own set-up files.

type Agent = typeof import('./mutation-agent');

(globalThis as unknown as EnlistScope)[Symbol.for('choreo-rehearsal.enlist')] = (enlisted: Enlisted) => {
  // Only now, so that it gets the very modules that the test has, and a test that has none does not pay for them.
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- import() would come too late for the actor's first message
  (require('./mutation-agent') as Agent).attach(enlisted);
};
