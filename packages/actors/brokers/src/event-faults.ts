import { namesReceiver, type Message } from '@rehearsal/core';
import { FAULTS_FOR, type FaultCheck, type FaultPlan, type Treatment } from '@rehearsal/faults';
import { UsageError } from '@rehearsal/support';
import type { BrokerEvent } from './broker-event';
import type { Payloads } from './recording/payloads';

export const checkEventFault: FaultCheck = ({ kind }, pattern) => {
  if (!FAULTS_FOR.event.includes(kind)) {
    throw new UsageError(`"${kind}" is not a fault for events. Theirs are: ${FAULTS_FOR.event.join(', ')}.`);
  }
  if (pattern.offset !== undefined && !namesReceiver(pattern))
    throw new UsageError(
      'A record has no offset before the broker has it. Name a "group" or a receiver too.',
    );
  if (kind === 'misroute' && namesReceiver(pattern)) {
    throw new UsageError('An event is misrouted before it has receivers, so the pattern cannot name one.');
  }
};

/** The event with its payload altered. If that cannot be done, it goes on as it was, and `verify()` says why. */
export function altered<Event extends BrokerEvent>(
  event: Event,
  treatment: Treatment,
  { payloads, faults, draft }: { payloads: Payloads; faults: FaultPlan; draft: Message },
): Event {
  if (!treatment.alters) return event;
  try {
    return { ...event, payload: payloads.rewrite(event, (value) => treatment.altered(value), draft.answers) };
  } catch (error) {
    faults.noteError(draft, error);
    return event;
  }
}
