import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { buildConnector, Client, Dispatcher } from 'undici';
import type { Headers } from '@rehearsal/core';
import { MAX_HEADER_BYTES, type ClientTls } from '@rehearsal/http';
import { areLibrariesTimersFaked, loadOutsideSandbox } from '@rehearsal/support';
import { indexOfHeader, rawHeadersOf } from '../raw-headers';
import type { Connections, Flight, OutgoingRequest, ReplyListener } from './connections';
import { skipInterimReplies } from './skip-interim-replies';

/** One connection, which undici opens again when it has been closed. */
interface Line {
  readonly client: Client;
  socket?: Socket;
  expectReply?: () => void;
  /** What the connector gives at once, and undici's client only when it is connected. */
  dialled?: Socket;
  /** Whether the server is known to want no other client certificate. */
  isAdmitted: boolean;
}

/** In TLS 1.3 a server judges our certificate after our handshake is over. It names its algorithms if it asks for one. */
function awaitsVerdict(socket: Socket | TLSSocket): boolean {
  return 'encrypted' in socket && socket.getProtocol() === 'TLSv1.3' && socket.getSharedSigalgs().length > 0;
}

function closeLine({ client, dialled }: Line): Promise<void> {
  const closed = client.destroy();
  dialled?.destroy();
  return closed;
}

/** Header names are case-insensitive, but some servers look for exactly this one. */
function asSpelt(headers: Headers): string[] {
  const raw = rawHeadersOf(headers);
  const index = indexOfHeader(raw, 'soapaction');
  if (index >= 0) raw[index] = 'SOAPAction';
  return raw;
}

/** undici's handler interface costs a fraction of its streams. */
class Http1Flight implements Flight, Dispatcher.DispatchHandler {
  #isOver = false;
  #controller: Dispatcher.DispatchController | undefined;

  constructor(
    private readonly line: Line,
    private readonly listener: ReplyListener,
    private readonly release: (line: Line, isUsable: boolean) => void,
  ) {}

  abandon(): void {
    this.#land(false);
  }

  setPaused(isPaused: boolean): void {
    if (isPaused) this.#controller?.pause();
    else if (!this.#isOver) this.#controller?.resume();
  }

  unref(): void {
    if (!this.#isOver) this.line.socket?.unref();
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    this.line.expectReply?.();
  }

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    this.line.isAdmitted = true;
    this.listener.onHead(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.listener.onData(chunk);
  }

  onResponseEnd(): void {
    this.#land(true);
    this.listener.onEnd();
  }

  onResponseError(_: unknown, error: Error): void {
    // After some errors, such as a certificate for another name, undici's client takes a request and never sends it.
    this.#land(false);
    this.listener.onError(error, this.line.isAdmitted);
  }

  #land(isUsable: boolean): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.release(this.line, isUsable);
  }
}

/** HTTP/1.1, with a connection for each request in flight. */
export class Http1Connections implements Connections {
  readonly #undici = loadOutsideSandbox<typeof import('undici')>('undici');
  readonly #connect: buildConnector.connector;
  readonly #lines = new Set<Line>();
  /** A stack, since undici's pool searches all its connections for each request. */
  readonly #idle: Line[] = [];

  constructor(
    private readonly origin: string,
    tls: ClientTls | undefined,
  ) {
    this.#connect = this.#undici.buildConnector({ ...tls, timeout: 0 });
  }

  send({ method, path, headers, body }: OutgoingRequest, listener: ReplyListener): Flight {
    const line = this.#takeIdle() ?? this.#open();
    const flight = new Http1Flight(line, listener, this.#release);
    line.client.dispatch(
      { method, path, headers: asSpelt(headers), body: body.length > 0 ? body : null },
      flight,
    );
    return flight;
  }

  async close(): Promise<void> {
    const lines = [...this.#lines];
    this.#lines.clear();
    this.#idle.length = 0;
    await Promise.all(lines.map(closeLine));
  }

  #takeIdle(): Line | undefined {
    const line = this.#idle.pop();
    if (line === undefined || !areLibrariesTimersFaked()) return line;
    // undici awaits the global setImmediate before it uses a connection again.
    this.#release(line, false);
    return undefined;
  }

  readonly #release = (line: Line, isUsable: boolean): void => {
    if (isUsable) this.#idle.push(line);
    else if (this.#lines.delete(line)) void closeLine(line);
  };

  #open(): Line {
    const connect: buildConnector.connector = (options, done) => {
      line.dialled = this.#connect(options, (...result) => {
        const [, socket] = result;
        line.isAdmitted = socket ? !awaitsVerdict(socket) : false;
        if (socket) Object.assign(line, { socket, expectReply: skipInterimReplies(socket) });
        done(...result);
      }) as unknown as Socket;
    };
    // The caller's own deadline covers the whole call.
    const options = { connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES };
    const line: Line = { client: new this.#undici.Client(this.origin, options), isAdmitted: false };
    this.#lines.add(line);
    return line;
  }
}
