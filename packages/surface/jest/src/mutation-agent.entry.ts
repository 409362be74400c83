import type { Enlisted } from '@rehearsal/faults';
import { attachAgent } from '@rehearsal/mutation';
import { circusState } from './circus-state';
import { jestGlobals } from './jest-globals';

/** Under `rehearsal mutate`, each run, interceptor and broker comes here. Outside a test file, as in a service, it is left alone. */
export function attach(folder: string, enlisted: Enlisted): void {
  const expect = jestGlobals()?.expect;
  const file = expect?.getState().testPath;
  if (expect === undefined || file === undefined) return;
  attachAgent(folder, enlisted, () => {
    const test = circusState()?.currentlyRunningTest;
    // The name outlasts its test, and says nothing where several run at once.
    return { file, name: test && !test.concurrent ? expect.getState().currentTestName : undefined };
  });
}
