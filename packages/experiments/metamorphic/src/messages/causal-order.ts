import type { Message } from '@rehearsal/core';
import { isReply } from './is-reply';
import { labelOf } from './message-content';

function senderOf({ fromService, from }: Message): string | undefined {
  return fromService ?? from;
}

function reached({ toService, to, deliveries }: Message, party: string): boolean {
  return (
    (toService ?? to) === party ||
    deliveries.some((delivery) => (delivery.toService ?? delivery.to) === party)
  );
}

/** Whether the sender of `later` had already been sent `earlier`, or had the reply to it. */
function couldCause(
  earlier: Message,
  later: Message,
  replies: ReadonlyMap<Message | undefined, Message>,
): boolean {
  if (earlier.id > later.id || earlier.conversation !== later.conversation) return false;
  const sender = senderOf(later);
  const wasAnswered = (replies.get(earlier)?.id ?? Infinity) < later.id;
  return sender !== undefined && (reached(earlier, sender) || (senderOf(earlier) === sender && wasAnswered));
}

/**
 * Two requests or events of which the first led up to the second in the source, and the second to the first in the
 * follow-up. Messages that overlap have no order, and those of one operation may come in any.
 */
export function findReversal(pairs: ReadonlyMap<Message, Message>): [Message, Message] | undefined {
  const replies = new Map([...pairs].flat().map((message) => [message.answers, message]));
  const sent = [...pairs]
    .filter(([message]) => !isReply(message))
    .map(([source, followUp]) => ({ source, followUp, label: labelOf(source) }));
  for (const [place, first] of sent.entries()) {
    const second = sent.find(
      ({ source, followUp, label }, index) =>
        index > place &&
        label !== first.label &&
        couldCause(followUp, first.followUp, replies) &&
        couldCause(first.source, source, replies),
    );
    if (second) return [first.source, second.source];
  }
  return undefined;
}
