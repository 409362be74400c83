import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { codeOf, messageOf } from '@rehearsal/support';
import { CANCEL } from '../http2-end';

/** Servers take many cancellations on one connection for an attack, and end it with all its calls. */
const MOST_CANCELLED = 100;

/** One HTTP/2 connection of a client. It keeps the process alive only while a reply is awaited. */
export class Http2Session {
  /** Whether the server has spoken, which it does only to a caller that it admits. */
  isAdmitted = false;
  readonly #awaited = new Set<ClientHttp2Stream>();
  #failure: unknown;
  #farewell = '';
  #openCount = 0;
  #cancelledCount = 0;
  #isRetired = false;

  constructor(readonly http2: ClientHttp2Session) {
    http2.unref();
    http2.once('remoteSettings', () => (this.isAdmitted = true));
    http2.on(
      'goaway',
      (_code, _last, data?: Buffer) => (this.#farewell = data?.toString('utf8', 0, 200) ?? ''),
    );
    http2.on('error', (error: unknown) => (this.#failure = error));
  }

  /** Why a stream failed: the connection's own error if it has one, with what the server's GOAWAY said. */
  causeOf(ofStream: unknown): unknown {
    const cause = this.#failure ?? ofStream;
    const code = codeOf(cause);
    if (this.#farewell === '' || code !== 'ERR_HTTP2_SESSION_ERROR') return cause;
    return Object.assign(new Error(`${messageOf(cause)}: ${JSON.stringify(this.#farewell)}`), { code });
  }

  get isUsable(): boolean {
    return !this.#isRetired && !this.http2.closed && !this.http2.destroyed;
  }

  noteOpened(stream: ClientHttp2Stream): void {
    this.#openCount++;
    if (this.#awaited.add(stream).size === 1) this.http2.ref();
  }

  unref(stream: ClientHttp2Stream): void {
    if (this.#awaited.delete(stream) && this.#awaited.size === 0) this.http2.unref();
  }

  cancel(stream: ClientHttp2Stream): void {
    if (stream.closed) return;
    stream.close(CANCEL);
    if (++this.#cancelledCount === MOST_CANCELLED) this.retire();
  }

  noteOver(stream: ClientHttp2Stream): void {
    this.unref(stream);
    if (--this.#openCount === 0 && this.#isRetired) this.http2.close();
  }

  /** Takes no more requests. It closes after the last, since a close fails those that wait to be sent. */
  retire(): void {
    this.#isRetired = true;
  }
}
