import { namesReceiver } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { HandOver, Receipt } from './adapter';
import type { BrokerEvent } from './broker-event';
import { altered } from './event-faults';
import type { Payloads } from './recording/payloads';

function give<Event>(
  { recorded, receiver, lane, deadLettered, onReturn, append }: HandOver<Event>,
  event: Event,
  how: 'pass' | 'inject',
  releasedAt?: number,
): void {
  if (append && (how === 'inject' || releasedAt !== undefined)) return append(event, releasedAt);
  const conclude = recorded.handTo(receiver, { releasedAt, deadLettered });
  const receipt: Receipt = (outcome, isRequeued = false) => {
    // The broker knows nothing of a copy of ours.
    if (how === 'pass' && (isRequeued || outcome === 'rejected')) onReturn?.(isRequeued);
    conclude(outcome);
  };
  if (!lane[how](event, receipt)) conclude('failed');
}

/**
 * Gives an event to one consumer, with the faults that name that consumer, and ends one of the event's journeys.
 * Says whether a fault struck.
 */
export function handOver<Event extends BrokerEvent>(delivery: HandOver<Event>, payloads: Payloads): boolean {
  const { recorded, event, receiver, lane } = delivery;
  const { message, period } = recorded;
  const { trace, faults } = period;
  const { role, service, group } = receiver;
  const addressee = { to: role, toService: service, ...(group !== undefined && { group }) };
  const draft =
    faults.isIdle || !trace.recorder.holds(message)
      ? undefined
      : trace.recorder.draft({ ...message.toRecord(), ...addressee, deliveries: [] });
  const treatment = draft && faults.treat(draft, namesReceiver);
  if (!draft || !treatment) {
    give(delivery, event, 'pass');
    recorded.arrive();
    return false;
  }

  const changed = altered(event, treatment, { payloads, faults, draft });
  const proceed = (goesOn: boolean): void => {
    if (goesOn && !treatment.drops && !period.isOver) {
      const releasedAt = treatment.waits ? clock.now() : undefined;
      give(delivery, changed, 'pass', releasedAt);
      for (let copy = 0; copy < treatment.copies; copy++) give(delivery, changed, 'inject', releasedAt);
    } else {
      lane.withhold();
      recorded.handTo(receiver)('dropped');
    }
    recorded.arrive();
  };
  recorded.annotate(treatment.injected, `${treatment.injected.join(', ')} only for ${receiver.service}`);
  if (treatment.waits) trace.recorder.update(message, { meantFor: [...message.meantFor, addressee] });
  const begun = treatment.beginForOne(message);
  if (treatment.waits) void begun.then(proceed);
  else proceed(true);
  return true;
}
