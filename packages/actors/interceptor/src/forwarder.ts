import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { Stream } from 'node:stream';
import type { ProxyServer } from 'http-proxy-3';
import type { Arrival } from '@rehearsal/exchange';
import type { ClientTls, WireRequest } from '@rehearsal/http';
import { loadOutsideSandbox } from '@rehearsal/support';
import { hopByHopNames } from '@rehearsal/transport';
import { Connections } from './connections';

/** A body that has been read already, in the form that http-proxy takes. It also hands us the upstream request. */
class ReadBody extends Stream {
  constructor(
    private readonly body: Buffer,
    private readonly watch: (upstream: ClientRequest) => void,
  ) {
    super();
  }

  override pipe<Destination extends NodeJS.WritableStream>(upstream: Destination): Destination {
    this.watch(upstream as NodeJS.WritableStream as ClientRequest);
    upstream.end(this.body);
    return upstream;
  }
}

/** The headers in the spelling that the caller used, since some servers mind. */
function upstreamHeaders(
  rawHeaders: readonly string[],
  { headers, body }: WireRequest,
  host: string,
): Record<string, string> {
  const local = hopByHopNames(headers);
  const spelling = new Map<string, string>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    spelling.set((rawHeaders[index] as string).toLowerCase(), rawHeaders[index] as string);
  }
  const passed: Record<string, string> = { Host: host };
  for (const name in headers) {
    if (local.has(name) || name === 'host' || name === 'content-length' || headers[name] === undefined)
      continue;
    passed[spelling.get(name) ?? name] = headers[name] as string;
  }
  if (body.length > 0 || 'content-length' in headers) passed['Content-Length'] = String(body.length);
  return passed;
}

/** A reply's headers as a flat list, in their own spelling and order, without those for one connection only. */
export function downstreamHeaders({ headers, rawHeaders }: IncomingMessage): string[] {
  const local = hopByHopNames(headers);
  const passed: string[] = [];
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] as string;
    if (!local.has(name.toLowerCase())) passed.push(name, rawHeaders[index + 1] as string);
  }
  return passed;
}

/** Some callers, such as PHP with a one-way operation, hang up as soon as they have sent their request. */
function hangUpOnceSent(upstream: ClientRequest): void {
  if (upstream.writableFinished) upstream.destroy();
  else upstream.once('finish', () => upstream.destroy());
}

/** Sends requests on through http-proxy, over kept-alive connections. The caller deals with the replies. */
export class Forwarder {
  isClosed = false;
  readonly #proxy: ProxyServer;
  #connections: Connections;
  #retired: Connections[] = [];
  #life: unknown;

  constructor(private readonly tls: ClientTls | undefined) {
    this.#connections = new Connections(tls);
    const { createProxyServer } = loadOutsideSandbox<typeof import('http-proxy-3')>('http-proxy-3');
    const secure = tls?.rejectUnauthorized ?? true;
    const options = { selfHandleResponse: true, toProxy: true, prependPath: false, secure };
    // http-proxy spreads each call's options over these, which V8 does far faster when the keys exist.
    const perCall: object = { target: undefined, agent: undefined, headers: undefined, buffer: undefined };
    this.#proxy = createProxyServer({ ...options, ...perCall });
    // Each upstream request has a listener of its own.
    this.#proxy.on('error', () => undefined);
  }

  /** A connection to an earlier life of the target is closed or about to be, or would reach what has been stopped. */
  follow(life: unknown): void {
    if (life === this.#life) return;
    this.#life = life;
    this.#retired = [...this.#retired, this.#connections].filter((connections) => connections.isInUse);
    this.#connections = new Connections(this.tls);
  }

  send(
    origin: URL,
    request: WireRequest,
    { incoming, outgoing }: Arrival,
    watch: (upstream: ClientRequest) => void,
  ): void {
    incoming.url = request.url;
    incoming.headers = {};
    // Given the real response, http-proxy would cut the request short as soon as the caller left.
    this.#proxy.web(incoming, new Stream() as ServerResponse, {
      target: origin,
      agent: this.#connections.agentFor(origin, outgoing.shouldKeepAlive),
      headers: upstreamHeaders(incoming.rawHeaders, request, origin.host),
      buffer: new ReadBody(request.body, (upstream) => {
        outgoing.once('close', () => outgoing.writableFinished || hangUpOnceSent(upstream));
        watch(upstream);
      }),
    });
  }

  close(): void {
    this.isClosed = true;
    for (const connections of [this.#connections, ...this.#retired]) connections.close();
  }
}
