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

export const messageMatchers = {
  toHaveMessage(subject: unknown, pattern: MessagePattern, count?: number | MessageCount): Assertion {
    return hasMessage(traceOf('toHaveMessage', subject), pattern, count);
  },
  toHaveMessagesInOrder(subject: unknown, ...patterns: (MessagePattern | MessagePattern[])[]): Assertion {
    return hasMessagesInOrder(traceOf('toHaveMessagesInOrder', subject), patterns.flat());
  },
  toMatchItem(subject: unknown, expected: unknown): Assertion {
    return matchesItem(subject, expected);
  },
  toBeValid(subject: unknown): Assertion {
    return isValid(subject);
  },
};
