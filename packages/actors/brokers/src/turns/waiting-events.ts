import { UsageError } from '@rehearsal/support';

/** @param place Such as `The queue "jobs"`. */
export function refuseWaitingEvents(place: string): UsageError {
  return new UsageError(
    `${place} holds messages that were waiting before this run, which a test must not consume or remove. ` +
      'Empty it, use another virtual host or broker, or set isolate: false to let the services have them.',
  );
}
