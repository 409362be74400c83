import type { Message, Outcome } from '@rehearsal/core';

export interface Receiver {
  readonly to: string | undefined;
  readonly toService?: string | undefined;
}

const NEVER_ARRIVED: readonly Outcome[] = ['dropped', 'failed'];

/** Whether the message never got to its receiver. A request that its caller gave up on still did. */
export function isLost({ kind, outcome, deliveries }: Message): boolean {
  if (deliveries.length > 0) return deliveries.every((delivery) => NEVER_ARRIVED.includes(delivery.outcome));
  return NEVER_ARRIVED.includes(outcome) || (outcome === 'aborted' && kind !== 'request');
}

/** Who got the message. An event that nobody has taken has one unknown receiver, since it was still sent. */
export function arrivalsOf(message: Message): readonly Receiver[] {
  const { deliveries } = message;
  return deliveries.length === 0
    ? [message]
    : deliveries.filter(({ outcome }) => !NEVER_ARRIVED.includes(outcome));
}
