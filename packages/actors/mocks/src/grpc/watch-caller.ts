import type { Period } from '@rehearsal/core';
import { grpcTimeoutOf } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { ServedCall } from '@rehearsal/transport';

const TOO_LATE = "the caller's deadline passed";
/** A caller that gives up at its deadline does so a little before ours, which began when its call came. */
const DEADLINE_SLACK = 0.9;

/** Each is given the note for the request. */
interface CallerListener {
  onGone(note: string): void;
  /** The caller is still there. */
  onDeadline(note: string): void;
}

/** Tells when the caller of a gRPC call no longer wants its answer. */
export function watchCaller(call: ServedCall, life: Period, listener: CallerListener): void {
  const timeout = grpcTimeoutOf(call.head.headers) ?? Infinity;
  const began = clock.now();
  const gone = (): void =>
    listener.onGone(
      clock.now() - began >= timeout * DEADLINE_SLACK ? TOO_LATE : 'the caller cancelled the call',
    );
  if (call.isAborted) return gone();
  call.onAbort(gone);
  if (timeout === Infinity) return;
  life.onClose(clock.after(Math.ceil(timeout), () => listener.onDeadline(TOO_LATE), { keepAlive: false }));
}
