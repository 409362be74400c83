import type { Trace } from '@rehearsal/core';

/** A signal that also aborts when something that shares the trace fails, such as a service that dies. */
export function interruptible(
  trace: Trace,
  signal: AbortSignal | undefined,
): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  if (trace.interruption) controller.abort(trace.interruption);
  return {
    signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal,
    release: trace.onInterruption((error) => controller.abort(error)),
  };
}
