import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Contract } from '@rehearsal/contract';
import type { Content, Era, Headers, Limits, Message, Trace } from '@rehearsal/core';
import {
  bodyTooLarge,
  isGrpc,
  NO_BODY,
  targetBelow,
  textResponse,
  type ServerTls,
  type WireRequest,
  type WireResponse,
} from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import {
  headersOf,
  HttpServer,
  Listener,
  readBody,
  type BodyEnd,
  type ListenOptions,
  type Refusal,
  type RequestHead,
  type ServedCall,
} from '@rehearsal/transport';
import { Exchange, requestRecord, type Parties } from './exchange';
import { announce, attend, claim } from './handover';
import { readGrpcBody } from './read-grpc-body';
import { UNFINISHED_NOTE, whenUnfinished } from './unfinished';
import { WireReader } from './wire-reader';

/** A request that has arrived whole. Its `url` is the whole request target. */
export interface Arrival {
  readonly request: WireRequest & { readonly trailers?: Headers | undefined };
  /** The trace's era when the request began to arrive. */
  readonly era: Era;
  readonly call: ServedCall;
  /** Its pending record, if it was slow to arrive. Hand that to `Exchange.begin`. */
  readonly unfinished: Exchange | undefined;
}

/** Takes a request from a framework. In HTTP/2, the request and the response are those of Node's compatibility layer. */
export type Serve = (
  request: IncomingMessage,
  response: ServerResponse,
  onRequest?: (arrival: Arrival) => void,
) => void;

/** For a server that passes calls on, and so takes each as soon as its head has come. */
export interface Relaying {
  onCall(call: ServedCall, era: Era): void;
  /** Hears of a caller that connects and then says nothing. The result is called if it speaks after all. */
  onSilence(socket: Socket): (() => void) | undefined;
}

/** For a server that answers gRPC's calls itself. */
export interface GrpcIntake {
  /** Whether a call is to arrive with its head alone, since its body is a stream that may never end. */
  arrivesEarly(head: RequestHead): boolean;
  /** Whether a call may be answered off the record, so that no part of it is to be recorded before it is whole. */
  mayGoUnrecorded(head: RequestHead): boolean;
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
  readonly onRequest?: (arrival: Arrival) => void;
  readonly grpcIntake?: GrpcIntake;
  /** In place of `onRequest`. */
  readonly relaying?: Relaying;
  /** Hears of what was refused before it could reach `onRequest`. It is foreign if it was in another protocol. */
  readonly onRefused?: (request: Message, problem: string, isForeign: boolean) => void;
  /** Has the last word on the replies that the server makes up itself. */
  readonly dress?: (request: Pick<WireRequest, 'headers'>, response: WireResponse) => WireResponse;
  /** Puts a framework between the server, which emits `request`, and `serve`. */
  readonly mount?: (server: Server, serve: Serve) => Promise<void>;
}

interface EarlyRecord {
  readonly exchange?: Exchange;
  readonly withdraw: (() => void) | undefined;
}

function unreadable(problem: string): Content {
  return { violations: [{ path: '', message: problem }] };
}

/** What mocks and interceptors have in common: it takes calls, publishes the contract and records what it refuses. */
export class ExchangeServer {
  readonly #server: HttpServer;
  #listener!: Listener;
  #stopAttending: (() => void) | undefined;

  private constructor(private readonly settings: ExchangeServerSettings) {
    const { tls, relaying, mount, onRequest } = settings;
    this.#server = new HttpServer({
      tls,
      relays: relaying !== undefined,
      onStream: mount || relaying ? undefined : (call) => this.#serve(call, onRequest),
      onRefusal: (refusal) => this.recordRefusal(refusal),
      onSilence: relaying && ((socket) => relaying.onSilence(socket)),
    });
  }

  static async open(settings: ExchangeServerSettings): Promise<ExchangeServer> {
    const opened = new ExchangeServer(settings);
    const { front, requests } = opened.#server;
    const serve: Serve = (request, response, onRequest = settings.onRequest) =>
      opened.#serve(opened.#server.callOf(request, response), onRequest);
    if (settings.mount) await settings.mount(requests, serve);
    else requests.on('request', serve);
    opened.#listener = await Listener.open(front, settings.owner, settings.listen, settings.formerPort);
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

  recordRefusal({ bytes: raw, problem: note, isForeign }: Refusal): void {
    const { trace, parties, onRefused } = this.settings;
    const content = unreadable(note);
    const request = trace.recorder.record({
      kind: 'request',
      ...parties,
      raw,
      content,
      outcome: 'rejected',
      note,
    });
    onRefused?.(request, note, isForeign);
  }

  #urlAt(authority: string): string {
    const { tls, path } = this.settings;
    return `${tls ? 'https' : 'http'}://${authority}${path === '/' ? '' : path}`;
  }

  #serve(call: ServedCall, onRequest: ExchangeServerSettings['onRequest']): void {
    const { trace, limits, relaying, grpcIntake } = this.settings;
    const { era } = trace;
    const { method, url, headers } = call.head;
    let early: EarlyRecord | undefined;
    let hasArrived = false;
    const arrived = (body: Buffer, end: BodyEnd): void => {
      hasArrived = true;
      const trailers = call.trailers.length === 0 ? undefined : headersOf(call.trailers);
      const arrival = {
        request: { method, url, headers, body, trailers },
        era,
        call,
        unfinished: early?.exchange,
      };
      try {
        if (end !== 'whole') this.#refuse(arrival, end);
        else if ((method === 'GET' || method === 'HEAD') && this.#publish(call)) {
          call.body.resume();
          early?.exchange?.finish('delivered');
        } else if (relaying) relaying.onCall(call, era);
        else onRequest?.(arrival);
      } catch (error) {
        // A broken part of the contract may show only now. The server must go on.
        this.#refuse(arrival, { error });
      }
      early?.withdraw?.();
    };
    if (relaying || grpcIntake?.arrivesEarly(call.head)) arrived(NO_BODY, 'whole');
    else if (this.#isGrpc(call)) readGrpcBody(call, limits.maxBodyBytes, arrived);
    else if (Number(headers['content-length']) > limits.maxBodyBytes) arrived(NO_BODY, 'too-large');
    else readBody(call, limits.maxBodyBytes, arrived);
    if (hasArrived || !call.head.hasBody || grpcIntake?.mayGoUnrecorded(call.head)) return;
    whenUnfinished(
      () => !hasArrived && !call.connection.isRefused,
      () => (early = this.#recordEarly(call, era)),
    );
  }

  #isGrpc({ head }: ServedCall): boolean {
    return this.settings.grpcIntake !== undefined && head.version === '2' && isGrpc(head.headers);
  }

  #recordEarly({ head, connection }: ServedCall, era: Era): EarlyRecord {
    const { trace, parties } = this.settings;
    const earlier = claim(trace, head, connection);
    // It is to be claimed again once it is whole.
    const withdraw = earlier && announce(trace, head, earlier, connection.remotePort ?? 0);
    if (earlier?.trace === trace) return { withdraw };
    const record = requestRecord(parties, { ...head, body: NO_BODY }, this.#reader.request, 'pending');
    const exchange = Exchange.begin(trace, { ...record, note: UNFINISHED_NOTE }, era);
    if (earlier) trace.recorder.noteOriginal(exchange.request, earlier.request);
    return { exchange, withdraw };
  }

  get #reader(): WireReader {
    const { contract, path, limits } = this.settings;
    return new WireReader(contract, path, limits);
  }

  #publish(call: ServedCall): boolean {
    const below = targetBelow(this.settings.path, call.head.url);
    const document = below === undefined ? undefined : this.settings.contract.wire.publish(below, this.url);
    if (document) this.#reply(call, document);
    return document !== undefined;
  }

  #reply(call: ServedCall, response: WireResponse): void {
    call.reply(this.settings.dress?.(call.head, response) ?? response);
  }

  #refuse({ request, era, call, unfinished }: Arrival, cause: BodyEnd | { error: unknown }): void {
    const { trace, parties, limits, onRefused } = this.settings;
    const begin = (content: Content): Exchange =>
      Exchange.begin(trace, requestRecord(parties, request, content, 'pending'), era, undefined, unfinished);
    if (cause === 'cut-off') {
      if (this.settings.grpcIntake?.mayGoUnrecorded(call.head)) return;
      // A request that turned to garbage in mid-body has been recorded as that.
      if (call.connection.isRefused) return unfinished?.finish('rejected');
      const problem = 'The caller hung up before its request was complete.';
      // To cancel is no fault in gRPC.
      const content = this.#isGrpc(call)
        ? { ...this.#reader.readRequest(request), violations: [] }
        : unreadable(problem);
      return begin(content).finish('aborted', problem);
    }
    const problem = messageOf(typeof cause === 'object' ? cause.error : bodyTooLarge(limits.maxBodyBytes));
    const exchange = begin(unreadable(problem));
    exchange.finish('rejected', problem);
    onRefused?.(exchange.request, problem, false);
    call.body.resume();
    if (call.hasResponded) return call.abort();
    const suggestedStatus = typeof cause === 'object' ? 500 : 413;
    if (!this.#isGrpc(call)) return this.#reply(call, textResponse(suggestedStatus, problem));
    call.reply(this.settings.contract.wire.refuse(request, { reason: problem, suggestedStatus }));
    call.declineBody();
  }
}
