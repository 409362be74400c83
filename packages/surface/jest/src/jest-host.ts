import {
  noteTestBodyEnded,
  setTestHost,
  startOfIdsNow,
  type RunningTest,
  type TestHost,
} from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { circusState, onCircusEvent, titlesOf, type RunningTest as CircusTest } from './circus-state';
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

const jestHost: TestHost = {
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

/** Tells core of the running test from now on. */
export function hostTests(): void {
  if (circusState() === undefined) return;
  setTestHost(jestHost);
  // Only these events tell a test's body from its hooks, which have timeouts of their own.
  onCircusEvent(({ name, test }) => {
    if (!name.startsWith('test_fn_')) return;
    const timeout = test?.timeout || circusState()?.testTimeout;
    deadline = name === 'test_fn_start' && timeout && !test?.concurrent ? clock.now() + timeout : undefined;
    if (name === 'test_fn_success') noteTestBodyEnded();
  });
}
