import { hasArrived, withDeliveries, type Message } from '@rehearsal/core';

/**
 * The release of a message that no fault held up. It counts from when it was sent: were the network's own latency
 * counted, the order of two messages that are sent at once would be a matter of luck.
 */
export const AT_ONCE = -Infinity;

export function lastReleaseOf({ releasedAt = AT_ONCE, deliveries }: Message): number {
  return deliveries.reduce((last, delivery) => Math.max(last, delivery.releasedAt ?? last), releasedAt);
}

/** When a delay, a hold or a reordering let the message go on to the first receiver with which it `fits`. */
export function releaseOf(message: Message, fits: (soFar: Message) => boolean): number {
  if (lastReleaseOf(message) === AT_ONCE || !hasArrived(message)) return AT_ONCE;
  const { releasedAt = AT_ONCE, deliveries } = message;
  const timeOf = (delivery: { readonly releasedAt?: number | undefined }): number =>
    delivery.releasedAt ?? releasedAt;
  const times = deliveries.map(timeOf).sort((one, other) => one - other);
  const fitsBy = (time: number): boolean =>
    fits(
      withDeliveries(
        message,
        deliveries.filter((one) => timeOf(one) <= time),
      ),
    );
  return times.find(fitsBy) ?? releasedAt;
}
