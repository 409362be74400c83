import type { Message } from '@rehearsal/core';
import { streamsOf, type Exchange } from '@rehearsal/exchange';
import { FrameLog } from '@rehearsal/frames';
import { NO_BODY } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { Route } from '../route';
import type { GrpcBody } from './grpc-body';

// With no contract, an interceptor must still agree with the other actors of its trace on whether a request streams.

/** Those of the interceptors that have it, from the caller's on. */
const uploads = new WeakMap<Message, GrpcBody[]>();

export function joinOthers(request: Message, upload: GrpcBody): void {
  const before = uploads.get(request) ?? [];
  uploads.set(request, [...before, upload]);
  if (before.some(({ streams }) => streams)) clock.atNextTurn(() => upload.turnToStream());
}

/** The first message has passed those before, so they record its frame. */
export function turnThoseBefore(request: Message, upload: GrpcBody): void {
  const all = uploads.get(request) ?? [];
  for (const other of all.slice(0, all.indexOf(upload))) other.turnToStream();
}

/** A mock that has taken the call knows its contract, by which even a single message may be a frame. */
export function learnFromMock(exchange: Exchange, upload: GrpcBody, { trace, limits }: Route): void {
  if (upload.streams !== undefined || !streamsOf(exchange.request)?.request) return;
  const only = upload.end === undefined ? undefined : upload.message;
  if (only === undefined) return upload.turnToStream();
  if (!exchange.isRelayedOn) new FrameLog(exchange, true, limits).record(only);
  trace.recorder.amend(exchange.request, { raw: NO_BODY });
}
