import { UsageError, type Assertion } from '@rehearsal/core';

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
  suppressedErrors.push(unfinished);
  return answer.finally(() => {
    if (suppressedErrors.includes(unfinished))
      suppressedErrors.splice(suppressedErrors.indexOf(unfinished), 1);
  });
}
