import { findTrace, observations, observe, type Assertion, type MatcherFailed } from '@rehearsal/core';
import type { MatcherContext } from './must-be-awaited';

/** Tells the report which messages made the matcher fail, if it did. */
export function observed(
  context: MatcherContext | undefined,
  matcher: string,
  subject: unknown,
  assertion: Assertion,
): Assertion {
  if (observations.hasSubscribers && assertion.pass === (context?.isNot ?? false)) {
    const blamed = assertion.blamed?.() ?? [];
    const messages = findTrace(subject)?.messages ?? blamed;
    observe<MatcherFailed>({ kind: 'matcher', matcher, text: assertion.message(), messages, blamed });
  }
  return assertion;
}
