import type { Message } from '../messages/message';
import { isForFrames, isForReplies, type MessagePattern } from '../patterns/message-pattern';
import type { Vocabulary } from './vocabulary';

/** What a pattern is checked against. */
export interface Knowledge {
  readonly vocabulary: Vocabulary;
  /** What has been seen exists, whatever the contracts say. */
  readonly seen: readonly Message[];
  /** The test is still to come, and may yet subscribe a mock or send in a name of its own. */
  readonly isEarly: boolean;
  /** The pattern stands for the request that opened a stream, which is no CloudEvent. */
  readonly isOfStream?: boolean;
}

/** Which kinds of message a pattern may be about. */
export interface Reach {
  readonly requests: boolean;
  readonly replies: boolean;
  /** A broker's, or frames. */
  readonly events: boolean;
  /** Set if it is about frames and nothing else. */
  readonly onlyFrames?: boolean;
}

/** @param isAnswered Whether the pattern stands under `answers`, and so is for a request. */
export function reachOf(pattern: MessagePattern, isAnswered = false): Reach {
  const { kind, method } = pattern;
  if (isAnswered) return { requests: true, replies: false, events: false };
  if (isForFrames(pattern)) return { requests: false, replies: false, events: true };
  if (isForReplies(pattern)) return { requests: false, replies: true, events: false };
  return {
    requests: kind !== 'event',
    replies: kind === undefined ? pattern.trailers !== undefined : typeof kind !== 'string',
    events: kind !== 'request' && !method,
  };
}

/** The text that a pattern asks for, unless it has a test in that place. */
export function textOf(expected: unknown): string | undefined {
  return typeof expected === 'string' ? expected : undefined;
}
