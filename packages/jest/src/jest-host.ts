import { clock, startOfIdsNow, type RunningTest, type TestHost } from '@rehearsal/core';
import { circusState, titlesOf, type RunningTest as CircusTest } from './circus-state';
import { jestGlobals } from './jest-globals';

/** The `test.concurrent` in whose asynchronous context this is called. Older versions of jest do not tell. */
export function concurrentTest(): CircusTest | undefined {
  const test = jestGlobals()?.expect.getState().currentTestIdentity?.() as CircusTest | undefined;
  return test?.concurrent && !test.status ? test : undefined;
}

export function isInConcurrentTest(): boolean {
  const { currentTestIdentity, currentConcurrentTestName } = jestGlobals()?.expect.getState() ?? {};
  if (currentTestIdentity) return concurrentTest() !== undefined;
  return (
    currentConcurrentTestName?.() !== undefined && circusState()?.currentlyRunningTest?.concurrent !== false
  );
}

const tries = new WeakMap<CircusTest, RunningTest & { readonly invocation: number }>();

let deadline: number | undefined;

// Hooks have timeouts of their own, and only this event tells when the body begins. Versions before jest 30 hide it.
type Handler = (event: { readonly name: string; readonly test?: CircusTest }) => void;
(globalThis as Record<symbol, Handler[] | undefined>)[Symbol.for('EVENT_HANDLERS')]?.push(
  ({ name, test }) => {
    if (!name.startsWith('test_fn_')) return;
    const timeout = test?.timeout || circusState()?.testTimeout;
    deadline = name === 'test_fn_start' && timeout && !test?.concurrent ? clock.now() + timeout : undefined;
  },
);

export const jestHost: TestHost = {
  currentTest() {
    // The first of several concurrent tests to end leaves jest with no running test.
    const test = circusState()?.currentlyRunningTest ?? concurrentTest();
    if (test === undefined) return undefined;
    if (tries.get(test)?.invocation !== test.invocations)
      tries.set(test, {
        name: titlesOf(test).join(' '),
        file: jestGlobals()?.expect.getState().testPath,
        began: startOfIdsNow(),
        invocation: test.invocations,
      });
    return tries.get(test);
  },
  assertionCount: () => jestGlobals()?.expect.getState().assertionCalls ?? 0,
  deadline: () => deadline,
};
