import { Agent, request as openRequest, type ClientRequest } from 'node:http';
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

declare module 'node:http' {
  interface Agent {
    addRequest(request: ClientRequest, options: unknown): void;
  }
}

/**
 * Whether a reply is acceptable is for the caller to say. A strict parser would also refuse all that follows a 1xx in
 * HTTP/1.0. No connection serves two callers, so a reply that is read wrongly cannot reach another.
 */
const REPLY_PARSING = { maxHeaderSize: MAX_HEADER_BYTES, maxHeadersCount: 0, insecureHTTPParser: true };

/** A line knows its address, so Node need not tell its connections apart. */
const ONE_POOL = { servername: '' };

export interface Http1LineSettings {
  /** For an HTTP/1.1 caller, who has one connection: hears when the service ends its counterpart. */
  readonly onLost?: ((how: Break) => void) | undefined;
  /** A connection that is open already. */
  readonly first?: Socket | undefined;
}

/** One connection for an HTTP/1.1 caller; for an HTTP/2 caller, as many as it has calls under way. */
export class Http1Line extends Agent implements Line {
  readonly protocol: string;
  #first: Socket | undefined;
  #isRetired = false;
  #latest: ClientRequest | undefined;

  constructor(
    private readonly endpoint: URL,
    private readonly dialer: Dialer,
    private readonly settings: Http1LineSettings = {},
  ) {
    super({ keepAlive: true, maxSockets: settings.onLost ? 1 : Infinity });
    this.protocol = endpoint.protocol;
    this.#first = settings.first;
  }

  send(head: RequestHead, listener: UpstreamListener, source?: ServedCall): UpstreamCall {
    const overrides = source instanceof Http1ServedCall ? overridesFor(head, source) : undefined;
    if (overrides) proxyCall(source as Http1ServedCall, this.endpoint, this, overrides);
    else
      storeRequestHead(
        openRequest({ agent: this, protocol: this.protocol, method: head.method, setHost: false }),
        head,
      );
    const request = this.#latest as ClientRequest;
    this.#latest = undefined;
    return new Http1UpstreamCall(request, listener, this.dialer, overrides !== undefined);
  }

  retire(how: Break = 'close'): void {
    this.#isRetired = true;
    this.#first?.destroy();
    for (const socket of Object.values(this.freeSockets).flat()) if (socket) breakOff(socket, how);
  }

  /** Each request passes here before it has a connection, which is the only time to set its limits. */
  override addRequest(request: ClientRequest): void {
    this.#latest = Object.assign(request, REPLY_PARSING);
    // Node would add these of its own accord.
    for (const name of ['connection', 'content-length', 'transfer-encoding'])
      if (!request.hasHeader(name)) request.removeHeader(name);
    super.addRequest(request, ONE_POOL);
  }

  override createConnection(): Socket {
    const socket = this.#first?.writable ? this.#first : this.dialer.dial(this.endpoint, ['http/1.1']);
    this.#first = undefined;
    const lost = (): void => {
      if (!this.#isRetired && this.dialer.hasReached(socket)) this.settings.onLost?.(breakOf(socket));
    };
    return socket.once('end', lost).once('error', lost);
  }

  /** For as long as the service and the caller keep theirs, whatever timeout the service announces. */
  override keepSocketAlive(): boolean {
    return !this.#isRetired;
  }
}
