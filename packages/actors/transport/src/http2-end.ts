import type { Http2Stream } from 'node:http2';
import { clock } from '@rehearsal/support';
import type { Break } from './breaks';
import type { Inflow, Outflow } from './call';
import { sendFields } from './http2-fields';
import { NO_HEADERS, type RawHeaders } from './raw-headers';

export const NO_ERROR = 0;
const INTERNAL_ERROR = 2;
/** It tells the caller that the call was not begun, and may be made again. */
export const REFUSED_STREAM = 7;
export const CANCEL = 8;

/**
 * What both ends of an HTTP/2 stream have in common. A body is always sent with `waitForTrailers`, since Node would
 * otherwise mark it as complete just before it aborts the stream.
 */
export abstract class Http2End implements Inflow, Outflow {
  trailers = NO_HEADERS;
  #ownTrailers = NO_HEADERS;
  #awaitsTrailers = false;

  constructor(readonly body: Http2Stream) {
    body.on('trailers', (_fields, _flags, raw: RawHeaders = NO_HEADERS) => (this.trailers = raw));
    // Its close tells of it.
    body.on('error', () => undefined);
  }

  /** Node ends the body of an aborted stream like any other. */
  get isWhole(): boolean {
    return this.body.readableEnded && !this.body.rstCode;
  }

  write(chunk: Buffer): boolean {
    return !this.body.writable || this.body.write(chunk);
  }

  onDrain(listener: () => void): void {
    const drained = (): void => {
      this.body.off('drain', drained).off('close', drained);
      listener();
    };
    this.body.on('drain', drained).on('close', drained);
  }

  end(lastChunk?: Buffer, trailers = NO_HEADERS): void {
    this.#ownTrailers = trailers;
    if (!this.body.writable) return;
    if (lastChunk?.length) this.body.end(lastChunk);
    else this.body.end();
  }

  abort(how?: Break): void {
    const { body } = this;
    const close = (): void => this.#closeSoon(typeof how === 'number' ? how : INTERNAL_ERROR);
    if (body.writable && body.writableLength > 0) body.write('', close);
    else close();
  }

  /** Ends the stream in both directions, once we have said all that we have to say. */
  protected closeWhenEnded(): void {
    const close = (): void => this.#closeSoon(NO_ERROR);
    if (this.#awaitsTrailers) this.body.once('wantTrailers', close);
    else close();
  }

  protected sendTrailersWhenWanted(): void {
    const { body } = this;
    // Node's compatibility layer would send its own.
    body.removeAllListeners('wantTrailers');
    this.#awaitsTrailers = true;
    body.once('wantTrailers', () => {
      this.#awaitsTrailers = false;
      this.sendOrAbort(this.#ownTrailers, (fields) => body.sendTrailers(fields));
    });
  }

  /** Headers that came in HTTP/1.1 may be impossible in HTTP/2. */
  protected sendOrAbort(...sending: Parameters<typeof sendFields>): void {
    try {
      sendFields(...sending);
    } catch {
      this.body.close(INTERNAL_ERROR);
    }
  }

  /** Node takes up to two turns to send what it has been given, and a close would overtake that. */
  #closeSoon(code: number): void {
    void clock
      .nextTurn()
      .then(() => clock.nextTurn())
      .then(() => this.body.close(code));
  }
}
