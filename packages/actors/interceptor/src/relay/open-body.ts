import { isUtf8 } from 'node:buffer';
import { KEPT_IN_PART, type Headers, type Limits } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { FrameLog } from '@rehearsal/frames';
import { headerOf } from '@rehearsal/http';

const STREAMING_TYPE = /grpc|connect\+|ndjson|jsonl|json-seq|stream\+json|x-mixed-replace/i;
const PIECE_NOTE = `${KEPT_IN_PART}. It is one piece of an open body, whose messages cannot be told apart.`;

/** Whether a body of this type may stay open for as long as its connection. */
export function isStreamingType(headers: Headers): boolean {
  return STREAMING_TYPE.test(headerOf(headers, 'content-type') ?? '');
}

/** Records a piece of a body as a frame, since its own message is no longer in flight or no longer in the trace. */
export function recordPiece(
  exchange: Exchange,
  isFromCaller: boolean,
  payload: Buffer,
  limits: Limits,
): void {
  // The interceptor before this one in the same trace does.
  if (exchange.isRelayed) return;
  new FrameLog(exchange, isFromCaller, limits).record(
    { payload, isBinary: !isUtf8(payload) },
    { note: PIECE_NOTE },
  );
}
