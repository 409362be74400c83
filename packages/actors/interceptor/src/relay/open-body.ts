import { isUtf8 } from 'node:buffer';
import { codingNameOf, holdsJsonLines, KEPT_IN_PART, type Headers, type Limits } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { FrameLog } from '@rehearsal/frames';
import { headerOf, NO_BODY } from '@rehearsal/http';
import type { Passage } from './passage';

const LF = 0x0a;
const STREAMING_TYPE = /grpc|connect\+|x-mixed-replace/i;
const PIECE_NOTE = `${KEPT_IN_PART}. It is one piece of an open body, whose messages cannot be told apart.`;

/** Whether a body of this type may stay open for as long as its connection. */
export function isStreamingType(headers: Headers): boolean {
  return holdsJsonLines(headers) || STREAMING_TYPE.test(headerOf(headers, 'content-type') ?? '');
}

/** Whole lines, since a secret that is cut from its name would not be known for one. */
function followLines(passage: Passage, maxBytes: number, note: (lines: Buffer) => void): void {
  const { joined } = passage;
  let begun = [joined.subarray(joined.lastIndexOf(LF) + 1)];
  let size = 0;
  const flush = (): void => {
    const lines = Buffer.concat(begun);
    if (lines.length > 0) note(lines);
  };
  passage.onPiece = (piece) => {
    size += piece.length;
    const end = size > maxBytes ? piece.length : piece.lastIndexOf(LF) + 1;
    if (end === 0) return void begun.push(piece);
    begun.push(piece.subarray(0, end));
    flush();
    begun = [piece.subarray(end)];
    size = piece.length - end;
  };
  passage.onEnd(flush);
}

/** Tells `note` of each further piece of a body, in a form whose secrets can be found. */
export function followPieces(
  passage: Passage,
  headers: Headers,
  limits: Limits,
  note: (piece: Buffer) => void,
): void {
  if (codingNameOf(headers)) passage.onPiece = () => note(NO_BODY);
  else if (holdsJsonLines(headers)) followLines(passage, limits.maxBodyBytes, note);
  else passage.onPiece = note;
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
