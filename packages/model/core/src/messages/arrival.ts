import type { Message } from './message';
import type { Outcome, Receiver } from './message-parts';

const LOST: readonly Outcome[] = ['dropped', 'failed'];

function hasReachedAddressee({ kind, outcome, injected, to, url }: Message): boolean {
  // A request that its caller gave up on still got there, unless it was being held back.
  if (outcome === 'aborted') return kind === 'request' && !injected.includes('hold');
  if (outcome === 'rejected') return kind === 'event';
  if (outcome !== 'delivered') return outcome === 'acknowledged';
  // A broker's event has a topic and lists its consumers. One that was written by hand has neither.
  return kind !== 'event' || url === undefined || to !== undefined;
}

/** Who has got the message so far. A consumer has an event once it is handed over, whatever it then answers. */
export function reachedBy(message: Message): readonly Receiver[] {
  const { deliveries } = message;
  if (deliveries.length > 0) return deliveries.filter(({ outcome }) => !LOST.includes(outcome));
  return hasReachedAddressee(message) ? [message] : [];
}

export function hasArrived(message: Message): boolean {
  return reachedBy(message).length > 0;
}
