import { isPlainObject } from '@rehearsal/support';
import { hasArrived } from '../messages/arrival';
import type { Message } from '../messages/message';
import { matchesPattern, type MessagePattern } from './message-pattern';
import { namesReceiver } from './record-match';

function namesCall(pattern: unknown): boolean {
  if (!isPlainObject(pattern)) return pattern !== undefined;
  return (
    (pattern.operation ?? pattern.url) !== undefined || [pattern.answers, pattern.stream].some(namesCall)
  );
}

/** A probe comes by the clock, so whether a count or a fault met one would be left to chance. */
export function passesOver(pattern: MessagePattern, message: Message): boolean {
  return message.isProbe && !namesCall(pattern);
}

/** For a pattern that a test has written to pick messages out of all the traffic. */
export function choosesMessage(pattern: MessagePattern, message: Message): boolean {
  return !passesOver(pattern, message) && matchesPattern(pattern, message);
}

/**
 * A Kafka record is published by its transaction's commit. Without one, it counts only for a pattern about what became of
 * it, or about a consumer, since one that reads uncommitted records does get it.
 */
export function awaitsCommit(
  pattern: { readonly [Field in keyof MessagePattern]?: unknown },
  message: Message,
): boolean {
  if (message.uncommitted === undefined) return false;
  const { outcome, deliveries, injected } = pattern;
  if ((outcome ?? deliveries ?? injected) !== undefined) return false;
  return !namesReceiver(pattern) || !hasArrived(message);
}

/** For an assertion or a wait, which speak of what has happened. A fault chooses sooner. */
export function countsMessage(pattern: MessagePattern, message: Message): boolean {
  return !awaitsCommit(pattern, message) && choosesMessage(pattern, message);
}

export function messagesMatching(pattern: MessagePattern, messages: readonly Message[]): Message[] {
  return messages.filter((message) => countsMessage(pattern, message));
}
