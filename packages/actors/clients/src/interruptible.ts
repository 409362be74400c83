import type { Trace } from '@rehearsal/core';

/** A signal that also aborts when something that shares the trace fails, such as a service that dies. */
export function interruptible(
  { feed }: Trace,
  signal: AbortSignal | undefined,
): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  if (feed.interruption) controller.abort(feed.interruption);
  // Not AbortSignal.any, which leaves a reference on a long-lived signal for each call.
  const passOn = (): void => controller.abort(signal?.reason);
  signal?.addEventListener('abort', passOn, { once: true });
  const stopListening = feed.onInterruption((error) => controller.abort(error));
  return {
    signal: controller.signal,
    release() {
      signal?.removeEventListener('abort', passOn);
      stopListening();
    },
  };
}
