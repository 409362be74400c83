import type { Message } from '@rehearsal/core';

/**
 * Whether it is the reply to a call. An event that answers another is not: its request is not in flight until it comes,
 * and it sets its receivers to work as any event does.
 */
export function isReply({ kind, answers }: Message): boolean {
  return answers !== undefined && kind !== 'event';
}

/** The request of a call's reply. Any other message stands for itself. */
export function requestOrSelf(message: Message): Message {
  return isReply(message) ? (message.answers ?? message) : message;
}
