import type { Http2Stream } from 'node:http2';
import type { Break } from './breaks';
import type { Call } from './call';
import { sendFields } from './http2-fields';
import { NO_HEADERS, type RawHeaders } from './raw-headers';

const INTERNAL_ERROR = 2;

/**
 * What both ends of an HTTP/2 stream have in common. A body is always sent with `waitForTrailers`, since Node would
 * otherwise mark it as complete just before it aborts the stream.
 */
export abstract class Http2End implements Call {
  trailers = NO_HEADERS;
  #ownTrailers = NO_HEADERS;

  constructor(readonly body: Http2Stream) {
    body.on('trailers', (_fields, _flags, raw: RawHeaders = NO_HEADERS) => (this.trailers = raw));
    // `onAbort` tells of it.
    body.on('error', () => undefined);
  }

  abstract get isAborted(): boolean;

  /** Node ends the body of an aborted stream like any other. */
  get isWhole(): boolean {
    return this.body.readableEnded && !this.body.rstCode;
  }

  write(chunk: Buffer): boolean {
    return !this.body.writable || this.body.write(chunk);
  }

  onDrain(listener: () => void): void {
    this.body.once('drain', listener);
  }

  end(lastChunk?: Buffer, trailers = NO_HEADERS): void {
    this.#ownTrailers = trailers;
    if (!this.body.writable) return;
    if (lastChunk?.length) this.body.end(lastChunk);
    else this.body.end();
  }

  abort(how?: Break): void {
    const { body } = this;
    const close = (): void => body.close(typeof how === 'number' ? how : INTERNAL_ERROR);
    if (body.writable && body.writableLength > 0) body.write('', close);
    else close();
  }

  onAbort(listener: (how: Break) => void): void {
    this.body.once('close', () => this.isAborted && listener(this.body.rstCode));
  }

  protected sendTrailersWhenWanted(): void {
    const { body } = this;
    // Node's compatibility layer would send its own.
    body.removeAllListeners('wantTrailers');
    body.once('wantTrailers', () => sendFields(this.#ownTrailers, (fields) => body.sendTrailers(fields)));
  }
}
