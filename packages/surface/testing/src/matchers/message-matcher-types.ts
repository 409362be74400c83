import type { ItemPattern, MessageCount, PatternFor, PatternsFor, RolesOf } from '@rehearsal/core';

/** `Subject` is what `expect` was given. If that belongs to a typed run, the patterns are checked. */
export interface MessageMatchers<Result, Subject = unknown> {
  /** The trace has a message that matches; or, with a count, that many. */
  toHaveMessage<const Given>(
    pattern: PatternFor<RolesOf<Subject>, Given>,
    count?: number | MessageCount,
  ): Result;
  /** The trace has a message for each pattern, in this order. Others may come between. */
  toHaveMessagesInOrder<const Given extends readonly unknown[]>(
    ...patterns: PatternsFor<RolesOf<Subject>, Given>
  ): Result;
  /** The item, or the message's body, matches this partial value. */
  toMatchItem(expected: ItemPattern<Subject>): Result;
  /** The message, the reply or every message of the trace keeps to its contract. */
  toBeValid(): Result;
}
