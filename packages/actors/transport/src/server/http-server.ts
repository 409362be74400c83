import http from 'node:http';
import type {
  Http2Server,
  Http2ServerRequest,
  Http2ServerResponse,
  Http2Session,
  IncomingHttpHeaders,
  ServerHttp2Stream,
} from 'node:http2';
import net, { type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { isGrpc, MAX_HEADER_BYTES, NO_BODY, textResponse, type ServerTls } from '@rehearsal/http';
import { clock, codeOf, messageOf } from '@rehearsal/support';
import type { ServedCall } from '../call';
import { HTTP2_LIMITS, loadHttp2 } from '../http2-fields';
import { foreignProtocol } from '../protocol-name';
import { sizeOfHeaders, type RawHeaders } from '../raw-headers';
import { Connection } from './connection';
import { Http1ServedCall } from './http1-served-call';
import { Http2ServedCall } from './http2-served-call';
import { opensHttp2, peekOpening } from './opening';
import { handshaker } from './secure-server';

/** What was turned away before it could become a call. */
export interface Refusal {
  readonly bytes: Buffer;
  readonly problem: string;
  /** True of a protocol that we cannot carry, and false of HTTP that is merely wrong. */
  readonly isForeign: boolean;
}

export interface HttpServerSettings {
  readonly tls: ServerTls | undefined;
  readonly onRefusal: (refusal: Refusal) => void;
  /** Whether it leaves `Expect` and a caller's half-close to the service behind it. */
  readonly relays: boolean;
  /** Hears of a caller that connects and then says nothing, as if it waited for a greeting. The result is called if it speaks after all. */
  readonly onSilence?: ((socket: Socket) => (() => void) | undefined) | undefined;
  /** Takes HTTP/2's calls in place of `requests`, which spares them Node's compatibility layer. */
  readonly onStream?: ((call: ServedCall) => void) | undefined;
}

// A server that closes idle connections races with its callers' next request, and a held call may wait for long.
const PATIENT = { keepAliveTimeout: 0, requestTimeout: 0, headersTimeout: 0, requireHostHeader: false };

/** nghttp2's number for a frame that breaks the protocol. */
const PROTOCOL_ERRNO = -505;

const SILENCE = 250;
/** How long a refused caller may go on sending. To close sooner would reset the connection before it has read why. */
const LINGER = 2000;

const TOO_LARGE = `The headers are larger than ${MAX_HEADER_BYTES} bytes.`;
const NO_TUNNELS = 'This is not a forward proxy: it does not take CONNECT.';

function cannotCarry(name: string): string {
  const forEvents = ['Kafka', 'MQTT', 'AMQP 0-9-1'].includes(name) ? ' Give it the address of a Broker.' : '';
  const advice =
    name === 'TLS' ? ' Should the URL start with http://, or the server be given tls?' : forEvents;
  return `The caller speaks ${name}, which cannot be carried here.${advice}`;
}

/** Its bytes are not kept. Most protocols open with a login, in which no redactor could find the password. */
function foreignRefusal(name: string): Refusal {
  return { bytes: NO_BODY, problem: cannotCarry(name), isForeign: true };
}

/** Serves HTTP/1.1 and HTTP/2 on one port, in clear or over TLS. It answers garbage and keeps serving. */
export class HttpServer {
  /** The one that listens. */
  readonly front: net.Server;
  /** Emits `request` for both versions, with Node's own request and response. */
  readonly requests = http.createServer({ ...PATIENT, maxHeaderSize: MAX_HEADER_BYTES });
  readonly #connections = new WeakMap<Duplex | Http2Session, Connection>();
  #http2: Http2Server | undefined;

  constructor(private readonly settings: HttpServerSettings) {
    const { requests } = this;
    const { tls, relays } = settings;
    const shakeHands = tls && handshaker(tls, (socket) => this.#adopt(socket, socket.alpnProtocol === 'h2'));
    this.front = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
      this.#accept(socket, shakeHands),
    );
    Object.assign(requests, { maxHeadersCount: 0, httpAllowHalfOpen: relays });
    requests.on('clientError', (error, socket) => this.#onClientError(error, socket));
    // Node would refuse an unknown `Expect` itself, and so unrecorded.
    for (const event of this.#expectations)
      requests.on(event, (...pair: unknown[]) => requests.emit('request', ...pair));
    requests.on('connect', ({ url = '' }, socket) => {
      socket.on('error', () => socket.destroy()).resume();
      this.#refuse(socket, { bytes: Buffer.from(`CONNECT ${url}`), problem: NO_TUNNELS, isForeign: true });
    });
  }

  /** The call that a `request` event is about. */
  callOf(request: http.IncomingMessage | Http2ServerRequest, response: unknown): ServedCall {
    if ('stream' in request) return this.#callOn(request.stream, request.headers, request.rawHeaders);
    const connection = this.#connectionOf(request.socket);
    connection.latestReply = response as http.ServerResponse;
    return new Http1ServedCall(request, connection.latestReply, connection);
  }

  get #expectations(): string[] {
    return this.settings.relays ? ['checkExpectation', 'checkContinue'] : ['checkExpectation'];
  }

  #callOn(stream: ServerHttp2Stream, headers: IncomingHttpHeaders, raw: RawHeaders): ServedCall {
    const connection = this.#connectionOf(stream.session);
    if (!isGrpc(headers)) connection.mayBeOfGrpc = false;
    return new Http2ServedCall(stream, headers, raw, connection);
  }

  #connectionOf(carrier: Duplex | Http2Session | undefined): Connection {
    return (carrier && this.#connections.get(carrier)) as Connection;
  }

  #accept(socket: Socket, shakeHands: ((socket: Socket) => void) | undefined): void {
    const { onSilence } = this.settings;
    const noteSilence = (): void => void (stopWaiting = socket.destroyed ? undefined : onSilence?.(socket));
    let stopWaiting = onSilence && clock.after(SILENCE, noteSilence, { keepAlive: false });
    peekOpening(socket, (opening) => {
      stopWaiting?.();
      if (shakeHands === undefined) return this.#adopt(socket, opensHttp2(opening));
      const name = opening[0] === 0x16 ? undefined : foreignProtocol(opening);
      if (name === undefined) return shakeHands(socket);
      this.#refuse(socket, foreignRefusal(name));
      socket.resume();
    });
  }

  #adopt(socket: Socket, isHttp2: boolean): void {
    const connection = new Connection(socket, this.settings.tls !== undefined);
    if (isHttp2) {
      // A session never hears of a half-close.
      socket.allowHalfOpen = false;
      this.#http2 ??= this.#openHttp2();
      this.#http2.once('session', (session) => {
        this.#connections.set((connection.session = session), connection);
        session.once('remoteSettings', () => (connection.mayBeOfGrpc ??= true));
      });
      this.#http2.emit('connection', socket);
      return;
    }
    this.#connections.set(socket, connection);
    // Node writes a head that goes out alone in the socket's own encoding.
    socket.setDefaultEncoding('latin1');
    this.requests.emit('connection', socket);
    socket.resume();
  }

  #openHttp2(): Http2Server {
    // A caller in clear has no other way to a WebSocket, and must be let ask so as to be refused by name.
    // One over TLS falls back to HTTP/1.1 when it is not offered.
    const settings = { ...HTTP2_LIMITS.settings, enableConnectProtocol: this.settings.tls === undefined };
    const server = loadHttp2().createServer({ ...HTTP2_LIMITS, settings });
    const { onStream } = this.settings;
    const serve = (request: Http2ServerRequest, response: Http2ServerResponse): void => {
      if (this.#admits(request.stream, request.headers, request.rawHeaders))
        this.requests.emit('request', request, response);
    };
    if (onStream) {
      server.on('stream', (stream: ServerHttp2Stream, headers, _flags, raw: RawHeaders = []) => {
        if (this.#admits(stream, headers, raw)) onStream(this.#callOn(stream, headers, raw));
      });
    } else for (const event of ['request', 'connect', ...this.#expectations]) server.on(event, serve);
    server.on('sessionError', (error: NodeJS.ErrnoException, session?: Http2Session) => {
      // Go's gRPC takes its leave with a GOAWAY that names a stream of its own. Node calls that an error, and does not say which.
      if (error.errno === PROTOCOL_ERRNO && this.#connectionOf(session)?.mayBeOfGrpc) return;
      const problem = `This is not valid HTTP/2, or its headers are too large for that. ${messageOf(error)}.`;
      if (codeOf(error) === 'ERR_HTTP2_ERROR')
        this.settings.onRefusal({ bytes: NO_BODY, problem, isForeign: false });
    });
    return server;
  }

  /** Refuses a stream that can become no call. */
  #admits(stream: ServerHttp2Stream, headers: IncomingHttpHeaders, raw: RawHeaders): boolean {
    if (stream.destroyed) return false;
    const isForeign = headers[':method'] === 'CONNECT';
    if (!isForeign && sizeOfHeaders(raw) <= MAX_HEADER_BYTES) return true;
    const { ':method': method, ':path': url = '', ':authority': authority, ':protocol': tunnelled } = headers;
    const foreign = tunnelled ? cannotCarry(`${String(tunnelled)} over HTTP/2`) : NO_TUNNELS;
    const problem = isForeign ? foreign : TOO_LARGE;
    this.settings.onRefusal({
      bytes: Buffer.from(`${method} ${isForeign ? authority : url}`),
      problem,
      isForeign,
    });
    this.#callOn(stream, headers, raw).reply(textResponse(isForeign ? 400 : 431, problem));
    return false;
  }

  #onClientError(error: Error & { rawPacket?: Buffer }, socket: Duplex): void {
    const connection = this.#connectionOf(socket);
    const code = codeOf(error) ?? '';
    const isGarbage = code.startsWith('HPE_') && code !== 'HPE_INVALID_EOF_STATE';
    if (isGarbage && connection.isRefused && !socket.readableEnded) return;
    if (!isGarbage || !socket.writable) return void socket.destroy();
    connection.isRefused = true;
    const bytes = Buffer.from(error.rawPacket ?? '');
    if (code === 'HPE_HEADER_OVERFLOW')
      return this.#refuse(socket, { bytes, problem: TOO_LARGE, isForeign: false }, 431);
    const advice = code === 'HPE_INVALID_URL' ? ' Bytes outside ASCII in a URL must be percent-encoded.' : '';
    const isOpening = !connection.latestReply && bytes.length === connection.socket.bytesRead;
    const name = isOpening ? foreignProtocol(bytes) : undefined;
    const problem = `This is not valid HTTP. ${messageOf(error)}.${advice}`;
    this.#refuse(socket, name ? foreignRefusal(name) : { bytes, problem, isForeign: false });
  }

  #refuse(socket: Duplex, refusal: Refusal, status = 400): void {
    const { problem } = refusal;
    this.settings.onRefusal(refusal);
    const head = `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: text/plain`;
    socket.end(`${head}\r\ncontent-length: ${Buffer.byteLength(problem)}\r\n\r\n${problem}`, 'utf8');
    socket.once(
      'close',
      clock.after(LINGER, () => socket.destroy(), { keepAlive: false }),
    );
  }
}
