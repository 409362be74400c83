import type { ClientHttp2Stream, IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http2';
import type { Headers } from '@rehearsal/core';
import { isGrpc } from '@rehearsal/http';
import { codeOf, UsageError } from '@rehearsal/support';
import { REFUSED_STREAM } from '../http2-end';
import type { DuplexFlight, DuplexListener, DuplexRequest } from './connections';
import { whyTooLargeForHttp2 } from './http2-header-limits';
import type { Http2Session } from './http2-session';

const NOT_IN_HTTP2 = new Set([
  ...['host', 'connection', 'keep-alive', 'proxy-connection', 'transfer-encoding', 'upgrade'],
]);
/** Of a body that is written as it goes, so much is kept for the case that the server refuses the stream. */
const MOST_TO_SEND_AGAIN = 256 * 1024;
/** A busy server that renews its connections may refuse one request several times. */
const MOST_RETRIES = 5;

function headOf({ method, path, headers, body }: DuplexRequest): OutgoingHttpHeaders {
  const problem = whyTooLargeForHttp2({ ':path': path }) ?? whyTooLargeForHttp2(headers);
  if (problem !== undefined) throw new UsageError(problem);
  const head: OutgoingHttpHeaders = { ':method': method, ':path': path, ':authority': headers.host };
  for (const name in headers) if (!NOT_IN_HTTP2.has(name)) head[name] = headers[name];
  // A gRPC server would show it as metadata.
  if (body?.length && !isGrpc(headers)) head['content-length'] = body.length;
  return head;
}

function plainFields(fields: IncomingHttpHeaders): Headers {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== ':status'));
}

function cutOff(): Error {
  return Object.assign(new Error('The stream closed early.'), { code: 'ECONNRESET' });
}

/** One request on one stream, or on another if the server refuses that. */
export class Http2Flight implements DuplexFlight {
  #session: Http2Session | undefined;
  #stream: ClientHttp2Stream | undefined;
  /** Let go at the end, since Node keeps a closed stream until a full collection, and with it all that it reaches. */
  #listener: DuplexListener | undefined;
  #hasHead = false;
  #hasEnded = false;
  #refusals = 0;
  /** What has been written, for as long as the request may be sent again. */
  #written: { readonly chunks: Buffer[]; size: number } | undefined = { chunks: [], size: 0 };
  #onDrain: (() => void) | undefined;

  constructor(
    private readonly openSession: () => Http2Session,
    private readonly request: DuplexRequest,
    listener: DuplexListener,
  ) {
    this.#listener = listener;
    this.#start([]);
  }

  write(chunk: Buffer): boolean {
    const written = this.#written;
    if (written && (written.size += chunk.length) > MOST_TO_SEND_AGAIN) this.#written = undefined;
    else written?.chunks.push(chunk);
    return this.#stream?.writable === true && this.#stream.write(chunk);
  }

  onDrain(listener: () => void): void {
    if (this.#isOver) listener();
    else this.#onDrain = listener;
  }

  end(): void {
    this.#hasEnded = true;
    if (this.#stream?.writable) this.#stream.end();
  }

  abandon(): void {
    // Node tells nobody when it gives a connection up over a header that it cannot read, so later calls get another.
    if (!this.#isOver && !this.#hasHead) this.#session?.retire();
    this.cancel();
  }

  cancel(): void {
    // A paused stream would never close.
    if (this.#stream) this.#session?.cancel(this.#stream.resume());
    this.#finish();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused && !this.#isOver) this.#stream?.pause();
    else this.#stream?.resume();
  }

  unref(): void {
    if (this.#stream) this.#session?.unref(this.#stream);
  }

  get #isOver(): boolean {
    return this.#listener === undefined;
  }

  #start(written: readonly Buffer[]): void {
    const { body } = this.request;
    try {
      const head = headOf(this.request);
      const session = (this.#session = this.openSession());
      // Unless it waits for trailers, Node marks a body as complete just before it cancels the stream.
      const options = { endStream: body?.length === 0, waitForTrailers: body === undefined };
      const stream = (this.#stream = session.http2.request(head, options));
      session.noteOpened(stream);
      this.#listen(session, stream);
      if (body === undefined) this.#goOnWriting(stream, written);
      else if (body.length > 0) stream.end(body);
      if (stream.pending) stream.once('ready', () => this.#listener?.onOpen?.());
      else this.#listener?.onOpen?.();
    } catch (error) {
      const listener = this.#listener;
      this.cancel();
      listener?.onError(error);
    }
  }

  #goOnWriting(stream: ClientHttp2Stream, written: readonly Buffer[]): void {
    stream.on('drain', () => this.#drained());
    stream.once('wantTrailers', () => stream.closed || stream.sendTrailers({}));
    for (const chunk of written) stream.write(chunk);
    if (this.#hasEnded) stream.end();
    else if (!stream.writableNeedDrain) this.#drained();
  }

  #listen(session: Http2Session, stream: ClientHttp2Stream): void {
    const { request } = this;
    let failure: unknown;
    let trailers: Headers | undefined;
    /** Of the bytes that the head announced; undefined before the head. */
    let missing: number | undefined;
    const take = (chunk: Buffer): void => {
      missing = (missing ?? 0) - chunk.length;
      this.#listener?.onData(chunk);
    };
    stream.on('response', (fields) => {
      const [status = 0, headers] = [fields[':status'], plainFields(fields)];
      const hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304;
      missing = hasBody ? Number(headers['content-length'] ?? 0) : 0;
      this.#hasHead = true;
      this.#written = undefined;
      this.#listener?.onHead(status, headers);
    });
    stream.on('data', take);
    stream.on('trailers', (fields: IncomingHttpHeaders) => (trailers = plainFields(fields)));
    // Node also ends a stream that was reset.
    stream.on('end', () => {
      if (this.#isOver || stream.rstCode || missing === undefined || missing > 0) return;
      if (!stream.writableFinished) session.cancel(stream);
      this.#finish()?.onEnd(trailers);
    });
    stream.on('error', (error: Error) => (failure = error.cause ?? error));
    stream.on('close', () => {
      if (this.#isOver) return;
      // What came before the break, and waited for a slow reader.
      const unread = stream.off('data', take).pause().read() as Buffer | null;
      if (unread) take(unread);
      if (!this.#isOver) this.#closedEarly(session, stream, failure, trailers);
    });
  }

  #closedEarly(session: Http2Session, stream: ClientHttp2Stream, failure: unknown, trailers?: Headers): void {
    const written = this.#written;
    // The server promises that it has not begun such a request, as when it says GOAWAY to an idle connection.
    if (stream.rstCode === REFUSED_STREAM && written) {
      session.noteOver(stream);
      this.#stream = undefined;
      if (++this.#refusals === MOST_RETRIES) this.#written = undefined;
      return this.#start(written.chunks);
    }
    const isReset = !session.http2.destroyed || codeOf(failure) === 'ERR_HTTP2_STREAM_ERROR';
    const listener = this.#finish() as DuplexListener;
    // Trailers end a reply, whatever follows them.
    if (trailers) listener.onEnd(trailers);
    else if (isReset && listener.onReset) listener.onReset(stream.rstCode);
    else listener.onError(session.causeOf(failure ?? cutOff()), session.isAdmitted);
  }

  /** Gives the listener, if that has yet to hear of the end. */
  #finish(): DuplexListener | undefined {
    const listener = this.#listener;
    if (listener === undefined) return undefined;
    this.#listener = this.#written = undefined;
    if (this.#stream) this.#session?.noteOver(this.#stream);
    this.#drained();
    return listener;
  }

  #drained(): void {
    const listener = this.#onDrain;
    this.#onDrain = undefined;
    listener?.();
  }
}
