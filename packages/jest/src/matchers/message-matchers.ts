import { Run } from '@rehearsal/choreography';
import {
  hasMessage,
  hasMessagesInOrder,
  isValid,
  matchesItem,
  traceOf,
  type Assertion,
  type MessageCount,
  type MessagePattern,
} from '@rehearsal/core';
import type { MatcherContext } from './must-be-awaited';
import { observed } from './observed';

export interface MessageMatchers<Result> {
  /** The trace has a message that matches; or, with a count, that many. */
  toHaveMessage(pattern: MessagePattern, count?: number | MessageCount): Result;
  /** The trace has a message for each pattern, in this order. Others may come between. */
  toHaveMessagesInOrder(patterns: readonly MessagePattern[]): Result;
  toHaveMessagesInOrder(...patterns: MessagePattern[]): Result;
  /** The item, or the message's body, matches this partial value. */
  toMatchItem(expected: unknown): Result;
  /** The message, the reply or every message of the trace keeps to its contract. */
  toBeValid(): Result;
}

/** A misspelt name matches nothing, which must not pass for an absence. A failure has its own explanation. */
function refuseSlips(
  context: MatcherContext | undefined,
  subject: unknown,
  { pass }: Assertion,
  patterns: readonly MessagePattern[],
): void {
  if (subject instanceof Run && pass !== (context?.isNot ?? false)) subject.checkNames(patterns);
}

export const messageMatchers = {
  toHaveMessage(
    this: MatcherContext,
    subject: unknown,
    pattern: MessagePattern,
    count?: number | MessageCount,
  ): Assertion {
    const assertion = hasMessage(traceOf('toHaveMessage', subject), pattern, count);
    refuseSlips(this, subject, assertion, [pattern]);
    return observed(this, 'toHaveMessage', subject, assertion);
  },
  toHaveMessagesInOrder(
    this: MatcherContext,
    subject: unknown,
    ...patterns: (MessagePattern | MessagePattern[])[]
  ): Assertion {
    const assertion = hasMessagesInOrder(traceOf('toHaveMessagesInOrder', subject), patterns.flat());
    refuseSlips(this, subject, assertion, patterns.flat());
    return observed(this, 'toHaveMessagesInOrder', subject, assertion);
  },
  toMatchItem(this: MatcherContext, subject: unknown, expected: unknown): Assertion {
    return observed(this, 'toMatchItem', subject, matchesItem(subject, expected));
  },
  toBeValid(this: MatcherContext, subject: unknown): Assertion {
    return observed(this, 'toBeValid', subject, isValid(subject));
  },
};
