import { messageMatchers, type MessageMatchers } from './matchers/message-matchers';

export type RehearsalMatchers<Result> = MessageMatchers<Result>;

/** Registered on import. For a runner with no global `expect`, such as vitest, pass them to its `expect.extend`. */
export const matchers = {
  ...messageMatchers,
};
