import type { Assertion } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { concurrentTest, isInConcurrentTest } from '../jest-host';

export interface MatcherContext {
  readonly isNot?: boolean | undefined;
  /** Whatever is in here when the test ends fails it. */
  readonly suppressedErrors?: Error[] | undefined;
}

/** Without this, a test that forgets the `await` would pass whatever the verdict. */
export function mustBeAwaited(
  { suppressedErrors = [] }: MatcherContext,
  matcher: string,
  answer: Promise<Assertion>,
): Promise<Assertion> {
  const unfinished = new UsageError(
    `The test ended while ${matcher} was still waiting for a verdict. Is an await missing?`,
  );
  // That list is one for the whole file, and would fail whichever of several concurrent tests ended first.
  const errors: unknown[] = isInConcurrentTest() ? (concurrentTest()?.errors ?? []) : suppressedErrors;
  errors.push(unfinished);
  return answer.finally(() => {
    if (errors.includes(unfinished)) errors.splice(errors.indexOf(unfinished), 1);
  });
}
