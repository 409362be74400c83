import type { Delivery, Message } from '@rehearsal/core';
import type { Arrival } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import type { EventRegister } from '../recording/event-register';
import { fingerprintsOf } from '../recording/fingerprint';
import type { RecordedEvent } from '../recording/recorded-event';
import type { Router } from './router';

/** The publish behind a delivery: `'forgotten'` for one from before a reset, and undefined for one that was never seen. */
export function identify(
  arrival: Arrival<BrokerEvent>,
  router: Router,
  register: EventRegister,
): RecordedEvent | 'forgotten' | undefined {
  const { event, inboxes } = arrival;
  const fingerprints = fingerprintsOf(event);
  const findIn = (shelf: 'waiting' | 'lapsed'): RecordedEvent | undefined => {
    for (const inbox of inboxes) {
      const found = inbox[shelf].find(fingerprints);
      if (found && shelf === 'lapsed') inbox.lapsed.remove(found);
      if (found) return found;
    }
    return undefined;
  };
  const expected = findIn('waiting') ?? findIn('lapsed');
  if (expected) return expected;
  arrival.explain?.();
  return (
    findIn('waiting') ??
    (event.deaths && router.findDeadLetter(event, fingerprints)) ??
    register.find(fingerprints, arrival)
  );
}

/** Where a delivery has been dead-lettered since its publish. A service that publishes an event again often copies its history. */
export function deathOf(event: BrokerEvent, published: Message): Delivery['deadLettered'] {
  const death = event.headers['x-death'] === published.headers['x-death'] ? undefined : event.deaths?.[0];
  return death && { from: death.queue, reason: death.reason };
}
