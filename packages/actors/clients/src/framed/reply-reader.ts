import type { Reading } from '@rehearsal/contract';
import { citing, type Headers, type Item, type Limits } from '@rehearsal/core';
import { GrpcFraming } from '@rehearsal/frames';
import {
  bodyTooLarge,
  grpcStatusOf,
  isGrpc,
  NO_BODY,
  PREFIX_BYTES,
  type WireResponse,
} from '@rehearsal/http';
import { unreadable } from './call-errors';
import type { CallRecord } from './call-record';
import { keptBytes } from './kept-bytes';

/** Takes the bytes of one reply, as its body or as frames. */
export class ReplyReader {
  readonly #framing: GrpcFraming | undefined;
  readonly #chunks: Buffer[] = [];
  /** Of the body, or of the frame that is coming. */
  #size = 0;

  /** @param onFrame Given if the reply streams. */
  constructor(
    private readonly status: number,
    private readonly headers: Headers,
    private readonly limits: Limits,
    private readonly record: CallRecord,
    private readonly onFrame: ((body: Item, size: number) => void) | undefined,
  ) {
    if (onFrame && isGrpc(headers)) this.#framing = new GrpcFraming(headers, limits.maxBodyBytes);
  }

  /** Throws if the reply is too large, or has a frame that cannot be read. */
  take(chunk: Buffer): void {
    if (this.#framing === undefined) {
      this.#count(chunk);
      return void this.#chunks.push(chunk);
    }
    for (const { bytes, frame } of this.#framing.split(chunk)) {
      if (frame === undefined) this.#count(bytes);
      else {
        this.#size = 0;
        const message = this.record.received(frame);
        const { body, problem, limitError }: Reading = message.peek();
        if (frame.isPartial) throw citing(bodyTooLarge(this.limits.maxBodyBytes), message);
        if (limitError) throw citing(limitError, message);
        if (body === undefined) throw unreadable('A message', message, problem ?? '');
        this.onFrame?.(body.bodyOf(message), PREFIX_BYTES + frame.payload.length);
      }
    }
  }

  /** `isCut` says that it claims success in the middle of a frame. */
  end(given: Headers | undefined): { response: WireResponse; isCut: boolean } {
    const { status, headers } = this;
    const trailers = given ?? (headers['grpc-status'] === undefined ? undefined : headers);
    const body = this.#chunks.length === 0 ? NO_BODY : keptBytes(this.#chunks, this.#size);
    const response = { status, headers, body, trailers };
    if (!this.#framing?.isInsideFrame) return { response, isCut: false };
    this.record.receivedInPart();
    return { response, isCut: grpcStatusOf(response).code === 'OK' };
  }

  #count({ length }: Buffer): void {
    const { maxBodyBytes } = this.limits;
    if ((this.#size += length) > PREFIX_BYTES + maxBodyBytes) throw bodyTooLarge(maxBodyBytes);
  }
}
