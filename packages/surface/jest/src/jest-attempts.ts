import type { Attempt } from '@rehearsal/testing';
import { circusState, titlesOf, type RunningTest, type TestBlock } from './circus-state';

export interface ExpectState {
  readonly testPath?: string | undefined;
  /** The test in whose asynchronous context this is called. jest 29 gives only its name. */
  readonly currentTestIdentity?: () => unknown;
  readonly currentConcurrentTestName?: () => string | undefined;
}

function testsIn(block: TestBlock): TestBlock[] {
  return block.children ? block.children.flatMap(testsIn) : [block];
}

function namesakesBefore(test: RunningTest): number {
  let root: TestBlock = test;
  while (root.parent) root = root.parent;
  const titles = JSON.stringify(titlesOf(test));
  return testsIn(root)
    .filter((other) => other.name === test.name && JSON.stringify(titlesOf(other)) === titles)
    .indexOf(test);
}

/** jest-circus keeps what was thrown, alone or beside an error that says where the test was defined. */
function thrownOf(failure: unknown): unknown {
  return Array.isArray(failure) ? (failure[0] ?? failure[1]) : failure;
}

/** The `test.concurrent` in whose asynchronous context this is called, which may have ended. */
export function concurrentTest(state: ExpectState): RunningTest | undefined {
  if (state.currentTestIdentity) {
    const test = state.currentTestIdentity() as RunningTest | undefined;
    return test?.concurrent ? test : undefined;
  }
  const [name, root] = [state.currentConcurrentTestName?.(), circusState()?.rootDescribeBlock];
  if (name === undefined || root === undefined) return undefined;
  return (testsIn(root) as RunningTest[]).find(
    (test) => test.concurrent && titlesOf(test).join(' ') === name,
  );
}

const latest = new WeakMap<RunningTest, Attempt & { readonly invocation: number }>();

export function attemptOf(test: RunningTest, { testPath }: ExpectState): Attempt {
  // jest 29 starts the body of a concurrent test before it counts that try.
  const invocation = Math.max(test.invocations, 1);
  const known = latest.get(test);
  if (known?.invocation === invocation) return known;
  const { startedAt } = test;
  const timeout = test.timeout || circusState()?.testTimeout;
  const attempt = {
    invocation,
    name: titlesOf(test).join(' '),
    file: testPath,
    isConcurrent: test.concurrent ?? false,
    limit: timeout && startedAt ? { timeout, startedAt } : undefined,
    place: () => ({
      titles: titlesOf(test),
      namesakes: namesakesBefore(test),
      startedAt: startedAt ?? test.startedAt,
    }),
    failures: () => test.errors.map(thrownOf),
  };
  latest.set(test, attempt);
  return attempt;
}

export function currentAttempt(state: ExpectState): Attempt | undefined {
  const running = circusState()?.currentlyRunningTest ?? undefined;
  // The first of several concurrent tests to end leaves jest with no running test.
  const context = running && !running.concurrent ? undefined : concurrentTest(state);
  const test = context && (running || !context.status) ? context : running;
  return test && attemptOf(test, state);
}
