import { noteTestBodyEnded, type Assertion } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { currentAttempt, findRunner, type Attempt } from '../runner';

export interface MatcherContext {
  readonly isNot?: boolean | undefined;
}

const ended = new WeakSet<Attempt>();

/** Says that the test's body has returned. What happens from here on is the doing of its hooks. */
export function endBody(attempt: Attempt): void {
  if (ended.has(attempt)) return;
  ended.add(attempt);
  noteTestBodyEnded();
}

/** Without this, a test that forgets the `await` would pass whatever the verdict. */
export function mustBeAwaited(
  { isNot }: MatcherContext,
  matcher: string,
  answer: Promise<Assertion>,
): Promise<Assertion> {
  const withdraw = findRunner()?.failLater(
    new UsageError(`The test ended while ${matcher} was still waiting for a verdict. Is an await missing?`),
  );
  const attempt = currentAttempt();
  const isInBody = attempt !== undefined && !ended.has(attempt);
  const isLost = (): boolean => isInBody && ended.has(attempt);
  // A lost await has failed its own test already. A rejection would fail whichever test came next.
  const harmless: Assertion = { pass: !isNot, message: () => '' };
  return answer
    .finally(() => isLost() || withdraw?.())
    .then(
      (assertion) => (isLost() ? harmless : assertion),
      (error: unknown) => (isLost() ? harmless : Promise.reject(error)),
    );
}
