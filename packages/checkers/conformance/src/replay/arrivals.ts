import { reachedBy, type Message, type Receiver } from '@rehearsal/core';

/** Whether the message went missing on its way, so that it may well be sent again. */
export function isLost(message: Message): boolean {
  const { kind, outcome, deliveries } = message;
  if (deliveries.length > 0) return reachedBy(message).length === 0;
  if (message.uncommitted !== undefined && outcome !== 'pending') return true;
  return outcome === 'dropped' || outcome === 'failed' || (outcome === 'aborted' && kind !== 'request');
}

/** Who got the message; failing that, whom it was for. An event that nobody has taken has one unknown receiver. */
export function arrivalsOf(message: Message): readonly Receiver[] {
  const { deliveries } = message;
  if (deliveries.length === 0) return [message];
  return isLost(message) ? deliveries : reachedBy(message);
}
