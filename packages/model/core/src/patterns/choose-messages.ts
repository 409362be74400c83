import { isPlainObject } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { matchesPattern, type MessagePattern } from './message-pattern';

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

export function messagesMatching(pattern: MessagePattern, messages: readonly Message[]): Message[] {
  return messages.filter((message) => choosesMessage(pattern, message));
}
