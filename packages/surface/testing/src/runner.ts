import { setTestHost, startOfIdsNow, type RunningTest } from '@rehearsal/core';
import type { TestPlace } from '@rehearsal/report';
import { UsageError } from '@rehearsal/support';

export type Action = () => unknown;
export type Hook = (action: Action, timeout: number) => void;

/** One try of one test. A retry is another. */
export interface Attempt {
  readonly name: string;
  readonly file: string | undefined;
  readonly isConcurrent: boolean;
  /** The time that its body has, and when its first hook began. */
  readonly limit?: { readonly timeout: number; readonly startedAt: number } | undefined;
  place(): TestPlace;
  /** What has failed it so far. */
  failures(): readonly unknown[];
}

/** All that we need of a test runner. */
export interface Runner {
  readonly beforeAll: Hook;
  readonly beforeEach: Hook;
  /** The action runs, and what it throws is shown, whatever has failed before. Other hooks run too. */
  readonly afterEach: Hook;
  readonly afterAll: Hook;
  test(name: string, body: Action, timeout: number | undefined): void;
  /** Undefined where the runner does not say which test is running. */
  readonly tests: RunningTests | undefined;
  isInConcurrentTest(): boolean;
  /** Fails the running test when it ends, unless the result is called before. */
  failLater(error: Error): () => void;
  /** Why a run may be used before it has started, where a runner lets that happen in a hook. */
  readonly earlyUse?: string;
}

export interface RunningTests {
  /** Undefined between tests. */
  current(): Attempt | undefined;
  assertionCount(): number;
  /** By the clock, when the runner will give up on the test's body. */
  deadline(): number | undefined;
}

let runner: Runner | undefined;

export function setRunner(given: Runner): void {
  const { tests } = (runner = given);
  if (tests === undefined) return;
  const known = new WeakMap<Attempt, RunningTest>();
  setTestHost({
    assertionCount: () => tests.assertionCount(),
    deadline: () => tests.deadline(),
    failLater: (error) => given.failLater(error),
    currentTest() {
      const attempt = tests.current();
      if (attempt && !known.has(attempt))
        known.set(attempt, {
          name: attempt.name,
          file: attempt.file,
          began: startOfIdsNow(),
          isConcurrent: () => attempt.isConcurrent,
        });
      return attempt && known.get(attempt);
    },
  });
}

export function findRunner(): Runner | undefined {
  return runner;
}

export function currentAttempt(): Attempt | undefined {
  return runner?.tests?.current();
}

/** @param elsewhere What to do with no runner. */
export function runnerFor(subject: string, elsewhere: string): Runner {
  if (runner) return runner;
  throw new UsageError(
    `${subject} needs a test runner. Import it from the entry point of yours: choreo-rehearsal/jest, ` +
      `choreo-rehearsal/vitest or choreo-rehearsal/node-test. Elsewhere, ${elsewhere}.`,
  );
}
