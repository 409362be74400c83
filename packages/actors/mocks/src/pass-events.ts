import type { Readable } from 'node:stream';
import type { ContentReader, Limits, Period } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { noteBrokenOff, recordEvents, type EventRecorder } from '@rehearsal/frames';
import type { WireResponse } from '@rehearsal/http';
import { rawHeadersOf, type ReceivedReply, type ServedCall } from '@rehearsal/transport';
import { recordersOf } from './recorders';

interface Caller {
  readonly call: ServedCall;
  readonly exchange: Exchange;
  /** The stream ends with it. */
  readonly period: Period;
  readonly limits: Limits;
  readonly headReader: ContentReader;
}

export function eventRecordersOf(exchange: Exchange, reply: WireResponse, limits: Limits): EventRecorder[] {
  return recordersOf(exchange).map(({ trace, request }) => recordEvents(trace, request, reply, limits));
}

/** Passes a real service's event stream on as it comes, and records its head and its events. */
export function passEvents(head: ReceivedReply, events: Readable, caller: Caller): void {
  const { call, exchange, period, limits, headReader } = caller;
  call.respond({ status: head.status, rawHeaders: rawHeadersOf(head.headers) });
  const reply = exchange.recordReply(head, headReader);
  exchange.finish();
  const recorders = eventRecordersOf(exchange, head, limits);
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
    for (const recorder of recorders) void recorder.end(events.readableEnded);
    if (events.readableEnded && head.hasBrokenOff?.()) noteBrokenOff(exchange.trace, reply);
    if (head.hasBrokenOff?.()) call.abort();
    else call.end();
  });
}
