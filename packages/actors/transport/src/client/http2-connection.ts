import type { ClientHttp2Session, ClientHttp2Stream, OutgoingHttpHeaders } from 'node:http2';
import type { Headers } from '@rehearsal/core';
import { MAX_HEADER_BYTES, type ClientTls } from '@rehearsal/http';
import { loadOutsideSandbox, UsageError } from '@rehearsal/support';
import { CANCEL } from '../http2-end';
import type { Connections, Flight, OutgoingRequest, ReplyListener } from './connections';
import { whyTooLargeForHttp2 } from './http2-header-limits';

// Through node:http2, because undici's HTTP/2 sends POSTs one at a time, changes header bytes outside ASCII, and fails
// the calls in flight when a server says GOAWAY.

const REFUSED_STREAM = 7;
const NOT_IN_HTTP2 = new Set([
  'host',
  'connection',
  'keep-alive',
  'proxy-connection',
  'transfer-encoding',
  'upgrade',
]);

const SESSION_OPTIONS = {
  settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES },
  maxHeaderListPairs: MAX_HEADER_BYTES / 32,
  maxSendHeaderBlockLength: 2 * MAX_HEADER_BYTES,
  // In MB. Bodies that wait to be sent count, and past it Node refuses replies.
  maxSessionMemory: 2 ** 20,
};

interface Session {
  readonly http2: ClientHttp2Session;
  /** The streams that keep the process alive. */
  readonly awaited: Set<ClientHttp2Stream>;
  failure?: unknown;
  /** Whether the server has spoken, which it does only to a caller that it admits. */
  isAdmitted?: boolean;
}

function headOf({ method, path, headers, body }: OutgoingRequest): OutgoingHttpHeaders {
  const problem = whyTooLargeForHttp2({ ':path': path }) ?? whyTooLargeForHttp2(headers);
  if (problem !== undefined) throw new UsageError(problem);
  const head: OutgoingHttpHeaders = { ':method': method, ':path': path, ':authority': headers.host };
  for (const name in headers) if (!NOT_IN_HTTP2.has(name)) head[name] = headers[name];
  if (body.length > 0) head['content-length'] = body.length;
  return head;
}

function cutOff(): Error {
  return Object.assign(new Error('The stream closed early.'), { code: 'ECONNRESET' });
}

class Http2Flight implements Flight {
  #session: Session | undefined;
  #stream: ClientHttp2Stream | undefined;
  #isOver = false;
  #mayRetry = true;
  #hasHead = false;

  constructor(
    private readonly openSession: () => Session,
    private readonly request: OutgoingRequest,
    private readonly listener: ReplyListener,
  ) {
    this.#start();
  }

  abandon(): void {
    const wasUnanswered = !this.#isOver && !this.#hasHead;
    this.#isOver = true;
    this.unref();
    // A paused stream would never close.
    this.#stream?.resume().close(CANCEL);
    // Node tells nobody when it gives a connection up over a header that it cannot read, so later calls get another.
    if (wasUnanswered) this.#session?.http2.close();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused) this.#stream?.pause();
    else this.#stream?.resume();
  }

  unref(): void {
    const session = this.#session;
    if (this.#stream && session?.awaited.delete(this.#stream) && session.awaited.size === 0)
      session.http2.unref();
  }

  #start(): void {
    const { body } = this.request;
    try {
      const head = headOf(this.request);
      const session = (this.#session = this.openSession());
      const stream = session.http2.request(head, { endStream: body.length === 0 });
      this.#stream = stream;
      if (session.awaited.add(stream).size === 1) session.http2.ref();
      this.#listen(session, stream);
      if (body.length > 0) stream.end(body);
    } catch (error) {
      this.listener.onError(error);
    }
  }

  #listen(session: Session, stream: ClientHttp2Stream): void {
    const { listener, request } = this;
    let failure: unknown;
    /** Of the bytes that the head announced; undefined before the head. */
    let missing: number | undefined;
    stream.on('response', ({ ':status': status = 0, ...fields }) => {
      const headers = Object.fromEntries(Object.entries(fields)) as Headers;
      const hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304;
      missing = hasBody ? Number(headers['content-length'] ?? 0) : 0;
      this.#hasHead = true;
      listener.onHead(status, headers);
    });
    stream.on('data', (chunk: Buffer) => {
      missing = (missing ?? 0) - chunk.length;
      if (!this.#isOver) listener.onData(chunk);
    });
    // Node also ends a stream that was reset.
    stream.on('end', () => {
      if (this.#isOver || stream.rstCode || missing === undefined || missing > 0) return;
      if (!stream.writableFinished) stream.close(CANCEL);
      this.#isOver = true;
      this.unref();
      listener.onEnd();
    });
    stream.on('error', (error: Error) => (failure = error.cause ?? error));
    stream.on('close', () => {
      this.unref();
      if (this.#isOver) return;
      // The server promises that it has not begun such a request, as when it says GOAWAY to an idle connection.
      if (stream.rstCode === REFUSED_STREAM && this.#mayRetry) {
        this.#mayRetry = false;
        return this.#start();
      }
      this.#isOver = true;
      listener.onError(session.failure ?? failure ?? cutOff(), session.isAdmitted);
    });
  }
}

/** HTTP/2, with every request on one connection. In clear, the server is taken to speak it. */
export class Http2Connection implements Connections {
  readonly #http2 = loadOutsideSandbox<typeof import('node:http2')>('node:http2');
  /** Those that the server has retired still finish their requests. */
  readonly #sessions = new Set<ClientHttp2Session>();
  #current: Session | undefined;

  constructor(
    private readonly origin: string,
    private readonly tls: ClientTls | undefined,
  ) {}

  send(request: OutgoingRequest, listener: ReplyListener): Flight {
    return new Http2Flight(this.#usableSession, request, listener);
  }

  close(): Promise<void> {
    // With no error, Node would end each stream as if its reply were whole.
    for (const session of this.#sessions) session.destroy(new Error('The client was closed.'));
    return Promise.resolve();
  }

  readonly #usableSession = (): Session => {
    if (this.#current && !this.#current.http2.closed && !this.#current.http2.destroyed) return this.#current;
    const http2 = this.#http2.connect(this.origin, { ...SESSION_OPTIONS, ...this.tls });
    const session: Session = { http2, awaited: new Set() };
    http2.unref();
    http2.on('error', (error: unknown) => (session.failure = error));
    http2.once('remoteSettings', () => (session.isAdmitted = true));
    http2.on('close', () => this.#sessions.delete(http2));
    this.#sessions.add(http2);
    return (this.#current = session);
  };
}
