import { request as openRequest, type Agent, type ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import { breakOf, breakOff, type Break } from '../breaks';
import type { RequestHead, ServedCall } from '../call';
import { storeRequestHead } from '../http1-heads';
import { Http1ServedCall } from '../server/http1-served-call';
import type { Dialer } from './dialer';
import { overridesFor, proxyCall } from './http-proxy';
import { Http1UpstreamCall } from './http1-upstream-call';
import type { Line, UpstreamCall, UpstreamListener } from './line';

/**
 * Whether a reply is acceptable is for the caller to say. A strict parser would also refuse all that follows a 1xx in
 * HTTP/1.0. No connection serves two callers, so a reply that is read wrongly cannot reach another.
 */
const REPLY_PARSING = { maxHeaderSize: MAX_HEADER_BYTES, maxHeadersCount: 0, insecureHTTPParser: true };

/** Node would add these of its own accord. */
const UNASKED = ['connection', 'content-length', 'transfer-encoding'];

export interface Http1LineSettings {
  /** For an HTTP/1.1 caller, who has one connection: hears when the service ends its counterpart. */
  readonly onLost?: ((how: Break) => void) | undefined;
  /** A connection that is open already. */
  readonly first?: Socket | undefined;
}

/**
 * One connection for an HTTP/1.1 caller; for an HTTP/2 caller, as many as it has calls under way. It is the agent of its
 * requests. Node's own would cost a twentieth of a call, and close connections before the service does.
 */
export class Http1Line implements Line {
  readonly keepAlive = true;
  readonly protocol: string;
  readonly #idle: Socket[] = [];
  /** Pipelined requests, which wait for the one connection. */
  readonly #waiting: ClientRequest[] = [];
  #connections = 0;
  #isRetired = false;
  #latest: ClientRequest | undefined;

  constructor(
    private readonly endpoint: URL,
    private readonly dialer: Dialer,
    private readonly settings: Http1LineSettings = {},
  ) {
    this.protocol = endpoint.protocol;
    if (settings.first) this.#idle.push(this.#adopt(settings.first));
  }

  send(head: RequestHead, listener: UpstreamListener, source?: ServedCall): UpstreamCall {
    const agent = this as unknown as Agent;
    const overrides = source instanceof Http1ServedCall ? overridesFor(head, source) : undefined;
    if (overrides) proxyCall(source as Http1ServedCall, this.endpoint, agent, overrides);
    else
      storeRequestHead(
        openRequest({ agent, protocol: this.protocol, method: head.method, setHost: false }),
        head,
      );
    const request = this.#latest as ClientRequest;
    this.#latest = undefined;
    return new Http1UpstreamCall(request, listener, this.dialer, overrides !== undefined);
  }

  retire(how: Break = 'close'): void {
    this.#isRetired = true;
    for (const socket of this.#idle.splice(0)) breakOff(socket, how);
  }

  /** Node hands each request over before it has a connection, which is the only time to set its limits. */
  addRequest(request: ClientRequest): void {
    this.#latest = Object.assign(request, REPLY_PARSING);
    for (const name of UNASKED) if (!request.hasHeader(name)) request.removeHeader(name);
    this.#connect(request);
  }

  #connect(request: ClientRequest): void {
    let socket = this.#idle.pop();
    while (socket && !socket.writable) socket = this.#idle.pop();
    if (socket) request.onSocket(socket);
    else if (this.settings.onLost && this.#connections > 0) this.#waiting.push(request);
    else request.onSocket(this.#adopt(this.dialer.dial(this.endpoint, ['http/1.1'])));
  }

  #adopt(socket: Socket): Socket {
    const lost = (): void => {
      if (!this.#isRetired && this.dialer.hasReached(socket)) this.settings.onLost?.(breakOf(socket));
    };
    const gone = (): void => {
      this.#connections--;
      const next = this.#waiting.shift();
      if (next) this.#connect(next);
    };
    const free = (): void => {
      const next = socket.writable ? this.#waiting.shift() : undefined;
      if (next) next.onSocket(socket);
      else if (socket.writable && !this.#isRetired) this.#idle.push(socket);
      else socket.destroy();
    };
    this.#connections++;
    return socket.once('end', lost).once('error', lost).once('close', gone).on('free', free);
  }
}
