import { hasArrived, type Message } from '@rehearsal/core';

/** Whether it never arrived. An event that nobody has subscribed to has gone as far as it can. */
export function isLost(message: Message): boolean {
  const { outcome, deliveries, injected, stream } = message;
  if (message.uncommitted !== undefined) return true;
  const isUnwanted =
    !stream && outcome === 'delivered' && deliveries.length === 0 && !injected.includes('misroute');
  return !hasArrived(message) && !isUnwanted;
}
