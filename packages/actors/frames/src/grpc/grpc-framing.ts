import type { Headers } from '@rehearsal/core';
import {
  grpcCodingOf,
  isGrpcCoding,
  messageSizeAt,
  NO_BODY,
  payloadOf,
  PREFIX_BYTES,
  prefixed,
} from '@rehearsal/http';
import { LimitError, messageOf } from '@rehearsal/support';
import { Beginning } from '../beginning';
import type { Frame, Framing, Piece } from '../framing';

/** One direction of a gRPC call. */
export class GrpcFraming implements Framing {
  /** The beginning of a prefix. */
  #unread = NO_BODY;
  #message: { readonly kept: Beginning; missing: number } | undefined;

  /** @param headers Those of the side that sends, which name its compression. */
  constructor(
    private readonly headers: Headers,
    private readonly maxBytes: number,
  ) {}

  *split(chunk: Buffer): Generator<Piece> {
    let rest = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
    this.#unread = NO_BODY;
    while (rest.length > 0) {
      const missing = this.#message?.missing ?? messageSizeAt(rest);
      if (missing === undefined) return void (this.#unread = rest);
      const message = (this.#message ??= { kept: new Beginning(PREFIX_BYTES + this.maxBytes), missing });
      const bytes = rest.subarray(0, missing);
      rest = rest.subarray(bytes.length);
      message.kept.add(bytes);
      message.missing -= bytes.length;
      if (message.missing === 0) this.#message = undefined;
      yield this.#message
        ? { bytes, role: 'part' }
        : { bytes, role: 'last', frame: this.#read(message.kept) };
    }
  }

  get isInsideFrame(): boolean {
    return this.#message !== undefined || this.#unread.length > 0;
  }

  finish(): Buffer {
    return this.#unread;
  }

  write({ payload, isCompressed = true }: Frame): Buffer {
    const coding = grpcCodingOf(this.headers);
    return prefixed(payload, isCompressed && isGrpcCoding(coding) ? coding : undefined);
  }

  #read({ bytes, isWhole }: Beginning): Frame {
    const asItCame = { payload: bytes.subarray(PREFIX_BYTES), isBinary: true, isCompressed: bytes[0] === 1 };
    if (!isWhole) return { ...asItCame, isPartial: true };
    try {
      return { ...asItCame, payload: payloadOf(bytes, this.headers, this.maxBytes) };
    } catch (error) {
      return { ...asItCame, isPartial: error instanceof LimitError, problem: messageOf(error) };
    }
  }
}
