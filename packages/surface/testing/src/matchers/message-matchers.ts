import {
  assertOn,
  findTrace,
  hasMessage,
  hasMessagesInOrder,
  isValid,
  matchesItem,
  noteClosingAssertion,
  traceOf,
  type Assertion,
  type MessageCount,
  type MessagePattern,
} from '@rehearsal/core';
import type { MatcherContext } from './must-be-awaited';
import { observed } from './observed';

function isNegated(context: MatcherContext | undefined): boolean {
  return context?.isNot ?? false;
}

export const messageMatchers = {
  toHaveMessage(
    this: MatcherContext,
    subject: unknown,
    pattern: MessagePattern,
    count?: number | MessageCount,
  ): Assertion {
    const assertion = assertOn(
      traceOf('toHaveMessage', subject),
      (trace) => hasMessage(trace, pattern, count),
      isNegated(this),
    );
    return observed(this, 'toHaveMessage', subject, assertion);
  },
  toHaveMessagesInOrder(
    this: MatcherContext,
    subject: unknown,
    ...patterns: (MessagePattern | MessagePattern[])[]
  ): Assertion {
    const assertion = assertOn(
      traceOf('toHaveMessagesInOrder', subject),
      (trace) => hasMessagesInOrder(trace, patterns.flat()),
      isNegated(this),
    );
    return observed(this, 'toHaveMessagesInOrder', subject, assertion);
  },
  toMatchItem(this: MatcherContext, subject: unknown, expected: unknown): Assertion {
    return observed(this, 'toMatchItem', subject, matchesItem(subject, expected, isNegated(this)));
  },
  toBeValid(this: MatcherContext, subject: unknown): Assertion {
    const assertion = isValid(subject);
    const trace = findTrace(subject);
    // That no message breaks its contract is a negation too.
    if (trace && assertion.pass && !isNegated(this))
      noteClosingAssertion(trace, (later) => (isValid(later).pass ? undefined : isValid(later).message()));
    return observed(this, 'toBeValid', subject, assertion);
  },
};
