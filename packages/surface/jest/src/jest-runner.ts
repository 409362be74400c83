import { clock } from '@rehearsal/support';
import { endBody, type Runner } from '@rehearsal/testing';
import { circusState, onCircusEvent, type RunningTest } from './circus-state';
import { attemptOf, concurrentTest, currentAttempt } from './jest-attempts';
import type { JestGlobals } from './jest-globals';

function runningTests({ expect }: JestGlobals): Runner['tests'] {
  if (circusState() === undefined) return undefined;
  let deadline: number | undefined;
  // Only these events tell a test's body from its hooks, which have timeouts of their own.
  onCircusEvent(({ name, test }) => {
    if (!name.startsWith('test_fn_') || test === undefined) return;
    const attempt = attemptOf(test, expect.getState());
    const timeout = name === 'test_fn_start' && !attempt.isConcurrent && attempt.limit?.timeout;
    deadline = timeout ? clock.now() + timeout : undefined;
    if (name === 'test_fn_success') endBody(attempt);
  });
  return {
    current: () => currentAttempt(expect.getState()),
    assertionCount: () => expect.getState().assertionCalls ?? 0,
    deadline: () => deadline,
  };
}

export function jestRunner(jest: JestGlobals): Runner {
  const { beforeAll, beforeEach, afterEach, afterAll, test, expect } = jest;
  const concurrent = (): RunningTest | undefined => {
    const found = concurrentTest(expect.getState());
    return found?.status ? undefined : found;
  };
  return {
    ...{ beforeAll, beforeEach, afterEach, afterAll, test },
    tests: runningTests(jest),
    isInConcurrentTest: () => concurrent() !== undefined,
    failLater(error) {
      // The second list is one for the whole file, and would fail whichever of several concurrent tests ended first.
      const errors: unknown[] = concurrent()?.errors ?? expect.getState().suppressedErrors ?? [];
      errors.push(error);
      return () => errors.includes(error) && errors.splice(errors.indexOf(error), 1);
    },
  };
}
