import type { ClientHttp2Session } from 'node:http2';
import { MAX_HEADER_BYTES, type ClientTls } from '@rehearsal/http';
import { NO_ERROR } from '../http2-end';
import { HTTP2_LIMITS, loadHttp2 } from '../http2-fields';
import type { Connections, DuplexFlight, DuplexListener, DuplexRequest } from './connections';
import { Http2Flight } from './http2-flight';
import { Http2Session } from './http2-session';

// Through node:http2, because undici's HTTP/2 sends POSTs one at a time, changes header bytes outside ASCII, and fails
// the calls in flight when a server says GOAWAY.

const SESSION_OPTIONS = {
  settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES },
  maxHeaderListPairs: MAX_HEADER_BYTES / 32,
  maxSendHeaderBlockLength: 2 * MAX_HEADER_BYTES,
  // Until the server has stated its limit, since it would refuse the streams past that.
  peerMaxConcurrentStreams: 1,
  // In MB. Bodies that wait to be sent count, and past it Node refuses replies.
  maxSessionMemory: 2 ** 20,
  strictFieldWhitespaceValidation: HTTP2_LIMITS.strictFieldWhitespaceValidation,
};

/** HTTP/2, with every request on one connection. In clear, the server is taken to speak it. */
export class Http2Connection implements Connections {
  readonly #http2 = loadHttp2();
  /** Those that have been retired still finish their requests. */
  readonly #sessions = new Set<ClientHttp2Session>();
  #current: Http2Session | undefined;

  constructor(
    private readonly origin: string,
    private readonly tls: ClientTls | undefined,
  ) {}

  send(request: DuplexRequest, listener: DuplexListener): DuplexFlight {
    return new Http2Flight(this.#usableSession, request, listener);
  }

  close(): Promise<void> {
    // With no error, Node would end each stream as if its reply were whole. The server need hear of none.
    for (const session of this.#sessions) session.destroy(new Error('The client was closed.'), NO_ERROR);
    return Promise.resolve();
  }

  readonly #usableSession = (): Http2Session => {
    if (this.#current?.isUsable) return this.#current;
    const http2 = this.#http2.connect(this.origin, { ...SESSION_OPTIONS, ...this.tls });
    http2.on('close', () => this.#sessions.delete(http2));
    this.#sessions.add(http2);
    return (this.#current = new Http2Session(http2));
  };
}
