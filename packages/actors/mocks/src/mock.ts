import type { Contract, Protocol } from '@rehearsal/contract';
import { checkProtocol, plainHttpContract } from '@rehearsal/contracts';
import {
  citedBy,
  problemWith,
  resolveLimits,
  Trace,
  verifyNone,
  type CallTerms,
  type Era,
  type Problem,
} from '@rehearsal/core';
import { claim, ExchangeServer, openContract, termsOf, type ContractSource } from '@rehearsal/exchange';
import { formatValue, UsageError } from '@rehearsal/support';
import { checkPort } from '@rehearsal/transport';
import { Cors } from './cors';
import { openFallback, type FallbackResponder } from './fallback-responder';
import { checkFollowUps } from './follow-ups';
import { checkMockOptions, type MockOptions } from './mock-options';
import { specsOf, type StubSpec } from './mock-response';
import { MockService } from './mock-service';
import type { MockObserver, MockSettings } from './mock-settings';
import { mountFastify, type MockArrival } from './mount-fastify';

interface Running {
  readonly server: ExchangeServer;
  readonly fallback: FallbackResponder;
}

/** What `WSMock` and `RSMock` have in common. */
export abstract class Mock {
  /** Its role in traces and failures. */
  readonly name: string;
  /** The requests that it got, and its replies. */
  readonly trace: Trace;
  readonly #source: ContractSource | undefined;
  readonly #protocol: Protocol;
  readonly #settings: MockSettings;
  readonly #observers = new Set<MockObserver>();
  /** Stubs that wait for the contract to be loaded. */
  #unchecked: { operation: string; spec: StubSpec }[] = [];
  #service: MockService | undefined;
  /** The stubs of each test that was verified, for its late requests. */
  readonly #verified = new WeakMap<Era, MockService>();
  #port: number | undefined;
  #formerPort: number | undefined;
  #starting: Promise<void> | undefined;
  #running: Running | undefined;

  /** @internal */
  protected constructor(
    name: string,
    source: ContractSource | undefined,
    protocol: Protocol,
    options: MockOptions,
  ) {
    if (typeof name !== 'string' || name.trim() === '' || /^\.\.?$/.test(name)) {
      throw new UsageError(
        `A mock's first argument is its name, such as "registry", not ${formatValue(name)}.`,
      );
    }
    const { path = `/${encodeURIComponent(name)}`, trace = new Trace(), port } = checkMockOptions(options);
    const limits = resolveLimits(options.limits);
    this.name = name;
    this.trace = trace;
    this.#source = source;
    this.#protocol = protocol;
    this.#port = port;
    const cors = new Cors(options.cors);
    const { hasContract } = this;
    this.#settings = { name, path, hasContract, trace, limits, cors, options, observers: this.#observers };
    if (typeof source !== 'string') this.#adopt(source ?? plainHttpContract(limits));
    const terms = (): CallTerms | undefined =>
      this.#service && termsOf(this.#service.contract, this.hasContract);
    trace.vocabulary.addCallee(
      { role: name, terms, isDeaf: () => this.#formerPort === undefined },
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

  /** Where it publishes its contract, with the addresses pointing at itself. */
  get contractUrl(): string {
    if (this.#source === undefined) throw new UsageError(`The ${this.name} mock has no contract to publish.`);
    return this.#server.contractUrl;
  }

  /** Listens on this port instead of a free one. */
  setPort(port: number | string): this {
    if (this.#starting) throw new UsageError(`The ${this.name} mock has started; call setPort before start.`);
    this.#port = checkPort(port);
    return this;
  }

  /** Loads the contract, checks the stubs so far, and listens. */
  async start(): Promise<this> {
    this.#starting ??= this.#open().catch((error: unknown) => {
      this.#starting = undefined;
      throw error;
    });
    await this.#starting;
    return this;
  }

  /** Closes every connection. The stubs and the trace stay, and it can be started again at the same address. */
  async stop(): Promise<void> {
    await this.#starting?.catch(() => undefined);
    const running = this.#running;
    this.#starting = this.#running = undefined;
    this.#service?.pause();
    await Promise.all([running?.server.close(), running?.fallback.close?.()]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** Forgets the stubs, the trace and the problems so far. */
  reset(): void {
    this.#unchecked = [];
    this.#service?.pause();
    this.#running?.fallback.reset?.();
    this.trace.reset();
    // With no contract, the operations are those that the stubs named.
    if (this.#source === undefined) this.#adopt(plainHttpContract(this.#settings.limits));
    else if (this.#service) this.#adopt(this.#service.contract);
  }

  /** Throws if a request was unmatched or invalid, a stub's function failed, or a stub was never used. */
  verify(): void {
    verifyNone(`The ${this.name} mock`, [...this.problems(), ...this.trace.eras.takeProblems()]);
  }

  /** @internal */
  problems(): Problem[] {
    if (this.#service) this.#verified.set(this.#service.noteVerified(), this.#service);
    const unused =
      this.#service?.stubs.unused(this.trace.redactor) ?? this.#unchecked.map(({ operation }) => operation);
    return [
      // A later message may have shown that a value in one of them is a secret.
      ...(this.#service?.problems ?? []).map((problem) =>
        problemWith(citedBy(problem), this.trace.redactor.text(String(problem))),
      ),
      ...unused.map((stub) => `The ${this.name} mock never used the stub ${stub}.`),
    ];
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
    if (this.#service) return this.#service.contract;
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
  addStubs(operation: string, responses: readonly unknown[]): this {
    for (const spec of specsOf(operation, responses)) {
      checkFollowUps(spec.followUps, this.name, this.#settings.options.broker);
      if (this.#service) this.trace.redactor.guard(() => this.#service?.stubs.add(operation, spec));
      else this.#unchecked.push({ operation, spec });
    }
    return this;
  }

  get #server(): ExchangeServer {
    if (this.#running) return this.#running.server;
    throw new UsageError(`The ${this.name} mock has no address until it runs: await start() first.`);
  }

  #serve(arrival: MockArrival, fallback: FallbackResponder): void {
    const { request, call } = arrival;
    const earlier = claim(this.trace, request, call.connection);
    const era = this.trace.eras.of(request, arrival.era, earlier?.request);
    const service = (era.isOver ? this.#verified.get(era) : undefined) ?? this.#service;
    service?.serve(arrival, era, earlier, fallback);
  }

  #adopt(contract: Contract): MockService {
    return (this.#service = new MockService(this.#settings, checkProtocol(contract, this.#protocol)));
  }

  async #open(): Promise<void> {
    const { name, path, trace, limits, cors, options } = this.#settings;
    const { allowImportsFrom, importMap, host, advertisedHost, tls } = options;
    const { contract, stubs } =
      this.#service ??
      this.#adopt(await openContract(this.#source ?? '', { limits, allowImportsFrom, importMap }));
    // One by one, so that a wrong stub is reported once and the others are kept.
    for (let stub; (stub = this.#unchecked.shift());)
      trace.redactor.guard(() => stubs.add(stub.operation, stub.spec));
    const fallback = await openFallback(options.fallback ?? 'fail', name, limits);
    const server = await ExchangeServer.open({
      owner: `The ${name} mock`,
      listen: { port: this.#port, host, advertisedHost },
      formerPort: this.#formerPort,
      parties: { to: name, mocked: true },
      ...{ tls, limits, trace, contract, path },
      dress: (request, response) => cors.dress(request, response),
      mount: (requests, serve) => mountFastify(requests, serve, (arrival) => this.#serve(arrival, fallback)),
      onRefused: (request, problem) =>
        this.#service?.noteProblem(`refused #${request.id}: ${problem}`, request),
    });
    this.#formerPort = server.port;
    this.#running = { server, fallback };
  }
}
