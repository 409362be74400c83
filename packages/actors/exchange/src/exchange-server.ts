import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http';
import type { Contract } from '@rehearsal/contract';
import type { Content, Era, Limits, Message, Trace } from '@rehearsal/core';
import { bodyTooLarge, targetBelow, textResponse, type ServerTls, type WireRequest } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import {
  createHttpServer,
  joinPieces,
  Listener,
  readPieces,
  writeResponse,
  type BodyEnd,
  type ListenOptions,
} from '@rehearsal/transport';
import { Exchange, requestRecord, type Parties } from './exchange';
import { attend } from './handover';

/** A request that has arrived whole. Its `url` is the whole request target. */
export interface Arrival {
  readonly request: WireRequest;
  /** The trace's era when the request began to arrive. */
  readonly era: Era;
  readonly incoming: IncomingMessage;
  readonly outgoing: ServerResponse;
}

export interface ExchangeServerSettings {
  /** Names the server in errors. */
  readonly owner: string;
  readonly listen: ListenOptions;
  /** The port of its last run, which it takes again if it can. */
  readonly formerPort?: number | undefined;
  readonly tls: ServerTls | undefined;
  readonly limits: Limits;
  readonly trace: Trace;
  readonly parties: Parties;
  /** The contract to publish at `path`. */
  readonly contract: Contract;
  readonly path: string;
  readonly onRequest: (arrival: Arrival) => void;
  /** Hears of what was refused before it could reach `onRequest`. */
  readonly onRefused?: (request: Message, problem: string) => void;
  /** Puts a framework between the server and `serve`. */
  readonly mount?: (server: Server, serve: RequestListener) => Promise<void>;
}

/** A caller that takes us for a forward proxy names a host in its request; only the path counts. */
function pathAndQuery(target: string): string {
  return target.startsWith('/') ? target : `/${target.replace(/^[a-z][\w+.-]*:\/\/[^/?]*\/?/i, '')}`;
}

function unreadable(problem: string): Content {
  return { violations: [{ path: '', message: problem }] };
}

/** What mocks and interceptors have in common: it gathers requests, publishes the contract and records garbage. */
export class ExchangeServer {
  #listener!: Listener;
  #stopAttending: (() => void) | undefined;
  /** A request that turned to garbage in mid-body has been recorded as that. */
  readonly #spoiled = new WeakSet<object>();

  private constructor(private readonly settings: ExchangeServerSettings) {}

  static async open(settings: ExchangeServerSettings): Promise<ExchangeServer> {
    const opened = new ExchangeServer(settings);
    const server = createHttpServer(settings.tls, (...garbage) => opened.#recordGarbage(...garbage));
    const serve: RequestListener = (incoming, outgoing) => opened.#serve(incoming, outgoing);
    if (settings.mount) await settings.mount(server, serve);
    else server.on('request', serve);
    opened.#listener = await Listener.open(server, settings.owner, settings.listen, settings.formerPort);
    opened.#stopAttending = attend(settings.trace, opened.port);
    return opened;
  }

  get port(): number {
    return this.#listener.port;
  }

  get url(): string {
    return this.#urlAt(this.#listener.authority);
  }

  /** As this process reaches it, whatever host is advertised. */
  get localUrl(): string {
    return this.#urlAt(this.#listener.localAuthority);
  }

  get contractUrl(): string {
    const { documentUrl } = this.settings.contract.wire;
    return (documentUrl.startsWith('/') ? this.url.replace(/\/$/, '') : this.url) + documentUrl;
  }

  close(): Promise<void> {
    this.#stopAttending?.();
    return this.#listener.close();
  }

  #urlAt(authority: string): string {
    const { tls, path } = this.settings;
    return `${tls ? 'https' : 'http'}://${authority}${path === '/' ? '' : path}`;
  }

  #serve(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const { trace, limits, onRequest } = this.settings;
    const { era } = trace;
    const arrived = (body: Buffer, end: BodyEnd): void => {
      const { method = 'GET', url = '/', headers } = incoming;
      const arrival = { request: { method, url: pathAndQuery(url), headers, body }, era, incoming, outgoing };
      try {
        if (end !== 'whole') this.#refuse(arrival, end);
        else if (method !== 'GET' || !this.#publish(arrival)) onRequest(arrival);
      } catch (error) {
        // A broken part of the contract may show only now. The server must go on.
        this.#refuse(arrival, { error });
      }
    };
    readPieces(incoming, limits.maxBodyBytes, (pieces, end) => arrived(joinPieces(pieces), end), true);
  }

  #publish({ request, outgoing }: Arrival): boolean {
    const below = targetBelow(this.settings.path, request.url);
    const document = below === undefined ? undefined : this.settings.contract.wire.publish(below, this.url);
    if (document) writeResponse(outgoing, document);
    return document !== undefined;
  }

  #refuse({ request, era, incoming, outgoing }: Arrival, cause: BodyEnd | { error: unknown }): void {
    const { trace, parties, limits, onRefused } = this.settings;
    const begin = (problem: string): Exchange =>
      Exchange.begin(trace, requestRecord(parties, request, unreadable(problem), 'pending'), era);
    if (cause === 'cut-off') {
      if (this.#spoiled.has(incoming.socket)) return;
      const problem = 'The caller hung up before its request was complete.';
      return begin(problem).finish('aborted', problem);
    }
    const problem = messageOf(typeof cause === 'object' ? cause.error : bodyTooLarge(limits.maxBodyBytes));
    const exchange = begin(problem);
    const response = textResponse(typeof cause === 'object' ? 500 : 413, problem);
    exchange.finish('rejected', problem);
    onRefused?.(exchange.request, problem);
    if (outgoing.headersSent) outgoing.destroy();
    else writeResponse(outgoing, response);
  }

  #recordGarbage(raw: Buffer, note: string, socket: object): void {
    this.#spoiled.add(socket);
    const { trace, parties, onRefused } = this.settings;
    const content = unreadable(note);
    const request = trace.record({ kind: 'request', ...parties, raw, content, outcome: 'rejected', note });
    onRefused?.(request, note);
  }
}
