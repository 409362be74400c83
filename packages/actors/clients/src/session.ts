import { setMaxListeners } from 'node:events';
import type { Contract, Operation, Protocol } from '@rehearsal/contract';
import { checkProtocol, plainHttpContract } from '@rehearsal/contracts';
import {
  citing,
  newTraceparent,
  noteTestAction,
  resolveLimits,
  Trace,
  type CallTerms,
  type Headers,
  type Limits,
} from '@rehearsal/core';
import {
  announce,
  Exchange,
  mayBeCloudEvent,
  openContract,
  operationOf,
  requestRecord,
  resolveEndpoint,
  termsOf,
  WireReader,
  type ContractSource,
  type Parties,
} from '@rehearsal/exchange';
import {
  authHeaders,
  compressed,
  DEFAULT_TIMEOUT,
  headerOf,
  holdsEvents,
  targetAt,
  urlAuth,
  type Auth,
  type ConnectionOptions,
  type WireRequest,
} from '@rehearsal/http';
import { ConnectionError, messageOf, RehearsalError } from '@rehearsal/support';
import { HttpClient } from '@rehearsal/transport';
import type { CallOptions, ClientOptions } from './client-options';
import { CookieStore } from './cookie-store';
import { EventStreams } from './event-streams';
import { FramedCall, type CallHome } from './framed/framed-call';
import type { FrameQueue } from './framed/frame-queue';
import { interruptible } from './interruptible';
import type { CompletedCall, PreparedCall } from './prepared-call';

/** What sets one class of client apart. */
export interface ClientKind {
  readonly className: string;
  readonly protocol: Protocol;
  /** Whether a reply may be an event stream. */
  readonly takesEvents: boolean;
  /** Then it speaks only HTTP/2, and a server's address stands for its reflection. */
  readonly isGrpc?: boolean;
  /** Refuses the options that mean nothing to it. */
  readonly checkOptions?: (options: ClientOptions) => void;
}

/** What a client shares with the copies that `with()` makes: the contract, connections, cookies and trace. */
export class Session {
  readonly trace: Trace;
  readonly limits: Limits;
  readonly cookies = new CookieStore();
  readonly connection: ConnectionOptions;
  readonly #http: HttpClient;
  readonly #home: CallHome;
  readonly #streams: EventStreams;
  readonly #endpoints = new Map<string | Operation | undefined, URL>();
  readonly #readers = new Map<string, WireReader>();
  readonly #introduced = new Set<string>();
  readonly #sourceUrl: URL | null;
  #contract: Contract | undefined;
  #loading: Promise<Contract> | undefined;

  constructor(
    private readonly source: ContractSource | undefined,
    readonly kind: ClientKind,
    readonly options: ClientOptions,
  ) {
    this.trace = options.trace ?? new Trace();
    this.limits = resolveLimits(options.limits);
    this.#sourceUrl = typeof source === 'string' ? URL.parse(source) : null;
    this.#streams = new EventStreams(this.trace, this.limits);
    this.connection = { tls: options.tls, http2: kind.isGrpc ?? options.http2 };
    const http = (this.#http = new HttpClient(this.connection));
    const { trace, limits } = this;
    this.#home = { trace, limits, http, isTraceShared: options.trace !== undefined, streams: new Set() };
    if (source === undefined) this.#contract = plainHttpContract(this.limits);
    else if (typeof source !== 'string') this.#contract = checkProtocol(source, kind.protocol);
    this.introduce(options);
  }

  /** Tells the trace who calls whom. Where the callee's name is not known yet, the first call will say. */
  introduce({ from = 'client', to, endpoint = '' }: CallOptions): void {
    const { vocabulary } = this.trace;
    const role = to ?? (this.#contract && (this.#contract.name || URL.parse(endpoint)?.host));
    vocabulary.addParty(from);
    if (!role || this.#introduced.has(role)) return;
    this.#introduced.add(role);
    const terms = (): CallTerms | undefined => this.#contract && termsOf(this.#contract, this.hasContract);
    vocabulary.addCallee(
      { role, terms },
      typeof this.source === 'string' ? this.source : this.source?.source,
    );
  }

  get hasContract(): boolean {
    return this.source !== undefined;
  }

  /** A failed load is not remembered, since the service may be started later. */
  contract(options: CallOptions): Contract | Promise<Contract> {
    if (this.#contract) return this.#contract;
    // A call with a deadline of its own must neither wait on another's load nor abort it.
    const isShared = options.signal === undefined && options.timeout === this.options.timeout;
    if (!isShared) return this.#load(options);
    return (this.#loading ??= this.#load(options).finally(() => (this.#loading = undefined)));
  }

  endpoint(contract: Contract, operation: Operation | undefined, { endpoint }: CallOptions): URL {
    const key = endpoint ?? operation;
    let url = endpoint === 'contract' ? undefined : this.#endpoints.get(key);
    if (url === undefined) this.#endpoints.set(key, (url = resolveEndpoint(contract, operation, endpoint)));
    return url;
  }

  /** Those that are written into a URL. */
  credentialsFor(endpoint: URL): Headers {
    return authHeaders(urlAuth(endpoint) ?? this.#contractAuthFor(endpoint));
  }

  /** The request with credentials, cookies and compression, but no `traceparent` of ours yet. */
  dress(request: WireRequest, endpoint: URL, options: CallOptions): WireRequest {
    const headers: Record<string, string | string[] | undefined> = {
      'accept-encoding': 'gzip, deflate, br',
      ...this.credentialsFor(endpoint),
      ...options.headers,
      ...request.headers,
    };
    const cookie = this.cookies.headerFor(endpoint.origin, targetAt(endpoint, request.url));
    if (cookie) headers.cookie = headers.cookie ? `${headerOf(headers, 'cookie')}; ${cookie}` : cookie;
    const dressed = { method: request.method, url: request.url, headers, body: request.body };
    return options.compress && request.body.length > 0 ? compressed(dressed, options.compress) : dressed;
  }

  /** Starts a call whose bodies are frames. Those of its reply go to `queue`, if there is one. */
  open(call: PreparedCall, options: CallOptions, timeout: number, queue?: FrameQueue): FramedCall {
    const parties = this.#begin(call, options);
    const reader = this.#reader(call.contract, call.endpoint.pathname);
    return new FramedCall(this.#home, call, { parties, reader, timeout, signal: options.signal, queue });
  }

  async send(call: PreparedCall, options: CallOptions): Promise<CompletedCall> {
    const { contract, operation, endpoint } = call;
    const { timeout = DEFAULT_TIMEOUT, signal } = options;
    if (operation?.wire.framed) return await this.open(call, options, timeout).completed();
    const parties = this.#begin(call, options);
    const { method, url, body } = call.request;
    const headers = { traceparent: newTraceparent(), ...call.request.headers };
    const seen = { method, url: targetAt(endpoint, url), headers, body };
    const reader = this.#reader(contract, endpoint.pathname);
    const reading = mayBeCloudEvent(seen) ? reader.readRequest(seen) : undefined;
    const name = reading?.otherNames ? reading.operation : operation?.name;
    const exchange = Exchange.begin(
      this.trace,
      requestRecord(parties, seen, reader.request, 'pending', name),
    );
    const withdraw = announce(this.trace, seen, exchange, endpoint.host);
    const guard = this.options.trace && interruptible(this.trace, signal);
    try {
      const { maxBodyBytes } = this.limits;
      const response = await this.#http.send(
        endpoint,
        { method, url, headers, body },
        { timeout, signal: guard?.signal ?? signal, maxBodyBytes, takesEvents: this.kind.takesEvents },
      );
      if (this.options.cookies !== false) this.cookies.take(endpoint.origin, seen.url, response.headers);
      const matched = operation ?? operationOf(exchange.request);
      const reply = exchange.recordReply(response, reader.replyTo(matched));
      if (response.events) this.#streams.follow(response.events, response, reply, signal);
      else if (holdsEvents(response)) await this.#streams.takeWhole(response, reply);
      exchange.finish();
      return { call, reply, reading: reply.peek() };
    } catch (error) {
      exchange.finish(error instanceof ConnectionError ? 'failed' : 'aborted', messageOf(error));
      // It was made in a socket's or a timer's callback; from here the stack leads to the test.
      // A signal's reason, or a run's interruption, is shared by many calls and speaks of none.
      const isOwn = error !== (guard?.signal ?? signal)?.reason;
      if (error instanceof RehearsalError)
        Error.captureStackTrace(isOwn ? citing(error, exchange.request) : error);
      throw error;
    } finally {
      withdraw?.();
      guard?.release();
    }
  }

  reset(): void {
    this.#hangUp('reset');
    this.trace.reset();
    this.cookies.clear();
  }

  close(): Promise<void> {
    this.#hangUp('closed');
    return this.#http.close();
  }

  #begin({ contract, endpoint }: PreparedCall, options: CallOptions): Parties {
    const { signal, from = 'client', to = contract.name || endpoint.host } = options;
    signal?.throwIfAborted();
    noteTestAction(this.trace);
    this.introduce({ from, to });
    // Each call in flight listens to it, and Node would take more than ten for a leak.
    if (signal) setMaxListeners(0, signal);
    return { from, to };
  }

  #hangUp(why: 'reset' | 'closed'): void {
    this.#streams.hangUp();
    for (const call of this.#home.streams) call.hangUp(why);
  }

  async #load({ headers, timeout, signal }: CallOptions): Promise<Contract> {
    const { tls, http2, limits, allowImportsFrom, importMap, importPaths } = this.options;
    const options = {
      headers,
      timeout,
      signal,
      tls,
      http2,
      limits,
      allowImportsFrom,
      importMap,
      importPaths,
    };
    const contract = checkProtocol(
      await openContract(this.source ?? '', options, this.kind.isGrpc),
      this.kind.protocol,
    );
    this.#contract ??= contract;
    this.introduce(this.options);
    return this.#contract;
  }

  /** Credentials written into the contract's URL serve for calls to the same origin. */
  #contractAuthFor({ origin }: URL): Auth | undefined {
    return this.#sourceUrl?.origin === origin ? urlAuth(this.#sourceUrl) : undefined;
  }

  #reader(contract: Contract, base: string): WireReader {
    let reader = this.#readers.get(base);
    if (reader === undefined) this.#readers.set(base, (reader = new WireReader(contract, base, this.limits)));
    return reader;
  }
}
