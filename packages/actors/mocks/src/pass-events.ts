import type { Readable } from 'node:stream';
import type { Limits, Period } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { recordEvents } from '@rehearsal/frames';
import { rawHeadersOf, type ReceivedReply, type ServedCall } from '@rehearsal/transport';

interface Caller {
  readonly call: ServedCall;
  readonly exchange: Exchange;
  /** The stream ends with it. */
  readonly period: Period;
  readonly limits: Limits;
}

/** Passes a real service's event stream on as it comes, and records its head and its events. */
export function passEvents(head: ReceivedReply, events: Readable, caller: Caller): void {
  const { call, exchange, period, limits } = caller;
  call.respond({ status: head.status, rawHeaders: rawHeadersOf(head.headers) });
  exchange.recordReply(head, {});
  exchange.finish();
  // An interceptor of the same trace records the frames, since it knows what faults made of them.
  const recorders = [...(exchange.isRelayed ? [] : [exchange]), ...exchange.mirrors].map(
    ({ trace, request }) => recordEvents(trace, request, head.headers, limits),
  );
  const hangUp = (): void => void events.destroy();
  const stopListening = period.onClose(hangUp);
  call.onAbort(hangUp);
  events.on('data', (chunk: Buffer) => {
    for (const recorder of recorders) recorder.write(chunk);
    if (call.write(chunk)) return;
    events.pause();
    call.onDrain(() => events.resume());
  });
  events.once('close', () => {
    stopListening();
    for (const recorder of recorders) recorder.end();
    if (head.hasBrokenOff?.()) call.abort();
    else call.end();
  });
}
