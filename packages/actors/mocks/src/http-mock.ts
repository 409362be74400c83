import type { Contract, Protocol } from '@rehearsal/contract';
import { checkProtocol, plainHttpContract } from '@rehearsal/contracts';
import { resolveLimits, Trace, type CallTerms } from '@rehearsal/core';
import { claim, ExchangeServer, openContract, termsOf, type ContractSource } from '@rehearsal/exchange';
import { UsageError } from '@rehearsal/support';
import { checkPort } from '@rehearsal/transport';
import { Cors } from './cors';
import type { FallbackResponder } from './fallback-responder';
import { checkFollowUps } from './follow-ups';
import type { HttpService } from './http-service';
import { checkMockName, Mock } from './mock';
import { checkMockOptions, type MockOptions } from './mock-options';
import type { StubSpec } from './mock-response';
import type { MockObserver, MockSettings } from './mock-settings';
import type { MockArrival } from './mount-fastify';
import { HTTP_SERVING, type Front, type Serving } from './serving';

interface Running {
  readonly server: ExchangeServer;
  readonly fallback: FallbackResponder;
  readonly front: Front;
}

/** What `WSMock`, `RSMock` and `GrpcMock` have in common. */
export abstract class HttpMock extends Mock {
  /** @internal */
  declare service: HttpService | undefined;
  readonly #source: ContractSource | undefined;
  readonly #protocol: Protocol;
  readonly #serving: Serving;
  readonly #settings: MockSettings;
  readonly #observers = new Set<MockObserver>();
  #port: number | undefined;
  #formerPort: number | undefined;
  #running: Running | undefined;

  /** @internal */
  protected constructor(
    name: string,
    source: ContractSource | undefined,
    protocol: Protocol,
    options: MockOptions,
    serving = HTTP_SERVING,
  ) {
    checkMockName(name);
    const { path = `/${encodeURIComponent(name)}`, trace = new Trace(), port } = checkMockOptions(options);
    const limits = resolveLimits(options.limits);
    super(name, trace);
    this.#source = source;
    this.#protocol = protocol;
    this.#serving = serving;
    this.#port = port;
    const cors = new Cors(options.cors);
    const { hasContract } = this;
    this.#settings = { name, path, hasContract, trace, limits, cors, options, observers: this.#observers };
    if (typeof source !== 'string') this.#adopt(source ?? plainHttpContract(limits));
    const terms = (): CallTerms | undefined =>
      this.service && termsOf(this.service.contract, this.hasContract);
    const overlooks = (operation: string): boolean => this.service?.overlooks?.(operation) ?? false;
    trace.vocabulary.addCallee(
      { role: name, terms, overlooks, isDeaf: () => this.#formerPort === undefined },
      typeof source === 'string' ? source : source?.source,
    );
    trace.vocabulary.addLink({ from: undefined, to: name });
    options.broker?.trace.vocabulary.addLink({ from: name, to: undefined });
  }

  /** Where it serves every operation. */
  get url(): string {
    return this.#server.url;
  }

  get port(): number {
    return this.#server.port;
  }

  get contractUrl(): string {
    if (this.#source === undefined) throw new UsageError(`The ${this.name} mock has no contract to publish.`);
    return this.#server.contractUrl;
  }

  setPort(port: number | string): this {
    if (this.isStarted) throw new UsageError(`The ${this.name} mock has started; call setPort before start.`);
    this.#port = checkPort(port);
    return this;
  }

  /** @internal */
  get hasContract(): boolean {
    return this.#source !== undefined;
  }

  /** @internal */
  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** @internal Without a contract, the operations that its stubs have named. */
  get contract(): Contract {
    if (this.service) return this.service.contract;
    throw new UsageError(`The ${this.name} mock has not loaded its contract: await start() first.`);
  }

  /** @internal As this process reaches it. */
  get localUrl(): string {
    return this.#server.localUrl;
  }

  /** @internal */
  observe(observer: MockObserver): () => void {
    this.#observers.add(observer);
    return () => void this.#observers.delete(observer);
  }

  /** @internal */
  protected get hasEverStarted(): boolean {
    return this.#formerPort !== undefined;
  }

  /** @internal */
  protected prepareFor({ followUps, source, options }: StubSpec): void {
    this.#serving.checkOptions(options);
    if (source) throw new UsageError('fromQueue and fromExchange are for the stubs of an EventMock.');
    checkFollowUps(followUps, this.name, this.#settings.options.broker);
  }

  /** @internal */
  protected async open(): Promise<void> {
    const { name, path, trace, limits, options } = this.#settings;
    const { allowImportsFrom, importMap, importPaths, host, advertisedHost, tls } = options;
    const service =
      this.service ??
      this.#adopt(
        await openContract(this.#source ?? '', { limits, allowImportsFrom, importMap, importPaths }),
      );
    const { contract } = service;
    this.checkWaitingStubs(service);
    const fallback = await this.#serving.openFallback(options.fallback ?? 'fail', name, limits);
    const front: Front = this.#serving.openFront(this.#settings, contract, (arrival) =>
      this.#serve(arrival, front, fallback),
    );
    const server = await ExchangeServer.open({
      owner: `The ${name} mock`,
      listen: { port: this.#port, host, advertisedHost },
      formerPort: this.#formerPort,
      parties: { to: name, mocked: true },
      ...{ tls, limits, trace, contract, path },
      ...front.intake,
      onRefused: (request, problem) =>
        this.service?.noteProblem(`refused #${request.number}: ${problem}`, request),
    });
    this.#formerPort = server.port;
    this.#running = { server, fallback, front };
  }

  /** @internal */
  protected async close(): Promise<unknown> {
    const running = this.#running;
    this.#running = undefined;
    if (running?.front.close) await running.front.close();
    return await Promise.all([running?.server.close(), running?.fallback.close?.()]);
  }

  /** @internal */
  protected renew(): void {
    this.#running?.fallback.reset?.();
    this.trace.reset();
    // With no contract, the operations are those that the stubs named.
    if (this.#source === undefined) this.#adopt(plainHttpContract(this.#settings.limits));
    else if (this.service) this.#adopt(this.service.contract);
  }

  get #server(): ExchangeServer {
    if (this.#running) return this.#running.server;
    throw new UsageError(`The ${this.name} mock has no address until it runs: await start() first.`);
  }

  #serve(arrival: MockArrival, front: Front, fallback: FallbackResponder): void {
    const { request, call } = arrival;
    const seen = arrival.isHeadAlone ? { ...request, body: undefined } : request;
    const earlier = claim(this.trace, seen, call.connection);
    if (this.service && front.answers?.(arrival, this.service, earlier)) return;
    const era = this.trace.eras.of(request, arrival.era, earlier?.request);
    const service = this.serviceOf(era) ?? this.service;
    service?.serve(arrival, era, earlier, fallback);
  }

  #adopt(contract: Contract): HttpService {
    return (this.service = this.#serving.createService(
      this.#settings,
      checkProtocol(contract, this.#protocol),
    ));
  }
}
