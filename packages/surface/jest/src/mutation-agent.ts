import type { Enlisted } from '@rehearsal/faults';
import { attachAgent } from '@rehearsal/mutation';
import { circusState } from './circus-state';
import { jestGlobals } from './jest-globals';

/** Has the command's order carried out on a run, an interceptor or a broker of this test file. */
export function attach(enlisted: Enlisted): void {
  attachAgent(enlisted, () => {
    const { testPath: file, currentTestName } = jestGlobals()?.expect?.getState() ?? {};
    const test = circusState()?.currentlyRunningTest;
    // The name outlasts its test, and says nothing where several run at once.
    return file === undefined
      ? undefined
      : { file, name: test && !test.concurrent ? currentTestName : undefined };
  });
}
