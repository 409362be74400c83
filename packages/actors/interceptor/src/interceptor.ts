import type { Socket } from 'node:net';
import type { ContractOptions } from '@rehearsal/contract';
import {
  isForFrames,
  Item,
  problemWith,
  resolveLimits,
  Trace,
  verifyNone,
  type Message,
  type MessagePattern,
  type Problem,
  type Service,
} from '@rehearsal/core';
import { claim, Exchange, ExchangeServer, requestRecord, termsOf, type Parties } from '@rehearsal/exchange';
import { enlist, FaultBuilder, FaultPlan, type FaultSelection } from '@rehearsal/faults';
import { checkClientTls, type Auth, type ClientTls, type ServerTls, type WireRequest } from '@rehearsal/http';
import type { Mock } from '@rehearsal/mocks';
import { checkOptionNames, DONE, formatValue, UsageError, type Done } from '@rehearsal/support';
import { checkPort, Upstream, type ListenOptions } from '@rehearsal/transport';
import { checkHttpFault } from './check-http-fault';
import { GrpcRelay, isGrpcCall } from './grpc/grpc-relay';
import { Refusals } from './refusals';
import { Relay } from './relay/relay';
import { RelayedRequest } from './relay/relayed-request';
import { Route } from './route';
import { resolveTarget, type Target } from './target';

export interface InterceptorOptions
  extends ListenOptions, Pick<ContractOptions, 'limits' | 'allowImportsFrom' | 'importMap' | 'importPaths'> {
  /** Where to record. Default: a trace of its own. */
  readonly trace?: Trace | undefined;
  /** Serves HTTPS. */
  readonly tls?: ServerTls | undefined;
  /** For reaching a target that serves HTTPS, and for fetching its contract. */
  readonly targetTls?: ClientTls | undefined;
  /** For fetching the target's contract. Calls carry their own credentials. */
  readonly auth?: Auth | undefined;
  /** For fetching the target's contract, like `auth`. */
  readonly headers?: ContractOptions['headers'];
  /** For fetching the target's contract. A call takes as long as its caller waits. */
  readonly timeout?: number | undefined;
}

const OPTION_NAMES = [
  ...(['trace', 'tls', 'targetTls', 'auth', 'port', 'host', 'advertisedHost'] as const),
  ...(['headers', 'timeout', 'limits', 'allowImportsFrom', 'importMap', 'importPaths'] as const),
] satisfies (keyof InterceptorOptions)[];

/** The rest of `intercept()`. */
export interface Interception {
  /** Names the role that will call. Left out, the sender is unknown. */
  from(sender: string): Interception;
  /** Starts to listen. A string is a contract's URL or path, or else a plain HTTP endpoint. */
  to(target: Service | Mock | string): Promise<Interceptor>;
}

interface Running {
  readonly server: ExchangeServer;
  readonly route: Route;
  readonly stopObserving: (() => void) | undefined;
}

/** Records a call that went straight to the target, a mock, which has it as `seen`. */
function mirror({ trace, parties, reader }: Route, seen: Exchange, request: WireRequest): void {
  const record = requestRecord(parties, request, reader.request, 'delivered');
  seen.mirrorIn(Exchange.begin(trace, record, trace.era, claim(trace, request)));
}

/** A silent caller may be waiting for the service to speak first, as MySQL does. The result gives up asking. */
function askForGreeting(route: Route, server: ExchangeServer, socket: Socket): (() => void) | undefined {
  if (route.target.mock) return undefined;
  return route.upstream.awaitGreeting(route.destination, (protocol, bytes) => {
    const problem = `The caller waits for the service, which speaks ${protocol}. That cannot be carried here.`;
    server.recordRefusal({ bytes, problem, isForeign: true });
    socket.destroy();
  });
}

/** Stands between callers and one service, records what passes, and injects faults. */
export class Interceptor {
  readonly trace: Trace;
  readonly #options: InterceptorOptions;
  readonly #refusals: Refusals;
  #plan = new FaultPlan();
  #isEnlisted = false;
  #port: number | undefined;
  #starting: Promise<void> | undefined;
  #running: Running | undefined;

  constructor(options: InterceptorOptions = {}) {
    checkOptionNames('Interceptor', options, OPTION_NAMES);
    resolveLimits(options.limits);
    checkClientTls(options.targetTls ?? {});
    this.#options = options;
    this.#port = options.port;
    this.trace = options.trace ?? new Trace();
    this.#refusals = new Refusals(this.trace);
  }

  /** The address to give to callers. It has the path of the target's. */
  get url(): string {
    return this.#started.server.url;
  }

  get port(): number {
    return this.#started.server.port;
  }

  /** Where it publishes the target's contract, with the addresses pointing at itself. */
  get contractUrl(): string {
    const { server, route } = this.#started;
    if (route.target.hasContract) return server.contractUrl;
    throw new UsageError(
      `The interceptor was given no contract for ${route.target.name}, so it has none to publish.`,
    );
  }

  /** The same as `contractUrl`. */
  get wsdlUrl(): string {
    return this.contractUrl;
  }

  /** Listens on this port instead of a free one. */
  setPort(port: number | string): this {
    if (this.#starting) throw new UsageError('The interceptor has started; call setPort before intercept().');
    this.#port = checkPort(port);
    return this;
  }

  intercept(): Interception {
    const {
      auth,
      headers,
      timeout,
      targetTls: tls,
      limits,
      allowImportsFrom,
      importMap,
      importPaths,
    } = this.#options;
    if (!this.#isEnlisted) enlist({ plan: this.#plan, trace: this.trace });
    this.#isEnlisted = true;
    const withSender = (from: string | undefined): Interception => ({
      from: (sender) => {
        if (typeof sender === 'string' && sender !== '') return withSender(sender);
        throw new UsageError(`from() takes the name of the role that will call, not ${formatValue(sender)}.`);
      },
      to: (target) =>
        this.#start(
          () =>
            resolveTarget(target, {
              auth,
              headers,
              timeout,
              tls,
              limits,
              allowImportsFrom,
              importMap,
              importPaths,
            }),
          { from },
          true,
        ),
    });
    return withSender(undefined);
  }

  /** The bodies of the requests so far: all, or those that match. */
  getInterceptedMessages(pattern: MessagePattern = {}): Item[] {
    const wantsFrames = isForFrames(pattern) || pattern.kind !== undefined;
    const messages = this.trace.filter(pattern).messages.filter(({ stream }) => wantsFrames || !stream);
    return messages.map(({ body }) => body ?? Item.fromValue(undefined));
  }

  /** Chooses messages for a fault: `on({ operation: 'pay' }, { nth: 2 }).drop()`. */
  on(pattern: MessagePattern, selection?: FaultSelection): FaultBuilder {
    return new FaultBuilder(this.#plan, pattern, selection, (action) =>
      this.trace.redactor.guard(() => checkHttpFault(action, pattern, this.#running?.route.target)),
    );
  }

  /** Throws if a fault never fired or could not be applied, or a caller spoke a protocol that cannot be carried. */
  verify(): Done {
    verifyNone('The interceptor', [...this.problems(), ...this.#plan.problems()]);
    return DONE;
  }

  /** Forgets the trace and the faults. Messages that are being held or delayed go no further. */
  reset(): Done {
    this.trace.reset();
    this.#plan.reset();
    this.#refusals.clear();
    return DONE;
  }

  /** Closes both sides of every connection. The trace stays. */
  async stop(): Promise<void> {
    await this.#starting?.catch(() => undefined);
    const running = this.#running;
    this.#starting = this.#running = undefined;
    running?.stopObserving?.();
    const closed = running?.server.close();
    this.#plan.abandonWaiting();
    running?.route.upstream.close();
    await closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** @internal For an edge of a choreography, which shares its plan and does not watch a mock's direct calls. */
  open(target: Target, parties: Parties, plan: FaultPlan): Promise<this> {
    this.#plan = plan;
    return this.#start(() => Promise.resolve(target), parties, false);
  }

  /** @internal Callers that dial this `host:port` are led here. */
  answerTo(authority: string): void {
    this.#started.route.fixedAddresses.add(authority);
  }

  /** @internal Its own, apart from those of its faults. */
  problems(): Problem[] {
    return this.#refusals.report();
  }

  /** @internal As this process reaches it. */
  get localUrl(): string {
    return this.#started.server.localUrl;
  }

  get #started(): Running {
    if (this.#running) return this.#running;
    throw new UsageError('The interceptor has no address until it runs: await intercept().to(target) first.');
  }

  async #start(findTarget: () => Promise<Target>, parties: Parties, watchesMock: boolean): Promise<this> {
    if (this.#starting)
      throw new UsageError(
        'An interceptor has one target. For another, make a second one; they can share a trace.',
      );
    this.#starting = findTarget().then((target) => this.#listen(target, parties, watchesMock));
    await this.#starting.catch((error: unknown) => {
      this.#starting = undefined;
      throw error;
    });
    return this;
  }

  async #listen(target: Target, known: Parties, watchesMock: boolean): Promise<void> {
    const { trace } = this;
    const { host, advertisedHost, tls, targetTls } = this.#options;
    const { contract, endpoint, mock } = target;
    if (
      host === undefined &&
      [`127.0.0.1:${this.#port}`, `localhost:${this.#port}`].includes(endpoint.host)
    ) {
      throw new UsageError(
        `The target is at ${endpoint.host}, so an interceptor on that port would forward to itself.`,
      );
    }
    const limits = resolveLimits(this.#options.limits);
    const parties = { to: target.name, mocked: mock !== undefined, ...known };
    const owner = `The interceptor for ${target.name}`;
    const noteRefusal = (message: Message, reason: string): void =>
      this.#refusals.add(problemWith(message, `${owner} refused #${message.id}: ${reason}`));
    const route = new Route(target, parties, trace, this.#plan, new Upstream(targetTls), limits, noteRefusal);
    const server: ExchangeServer = await ExchangeServer.open({
      owner,
      listen: { port: this.#port, host, advertisedHost },
      path: endpoint.pathname,
      ...{ tls, limits, trace, parties, contract },
      relaying: {
        onCall: (call, era) =>
          (isGrpcCall(call.head)
            ? new GrpcRelay(route, call, era)
            : new Relay(new RelayedRequest(route, call, era))
          ).start(),
        onSilence: (socket) => askForGreeting(route, server, socket),
      },
      onRefused: (request, problem, isForeign) => isForeign && noteRefusal(request, problem),
    });
    route.port = server.port;
    const stopObserving =
      watchesMock && mock?.trace !== trace
        ? mock?.observe((seen, request, earlier) => earlier?.isRelay || mirror(route, seen, request))
        : undefined;
    this.#running = { server, route, stopObserving };
    this.#introduce(target, parties, watchesMock);
  }

  /** Tells the trace, and a mock's, who calls whom here. */
  #introduce(target: Target, { from, fromService, toService }: Parties, standsAlone: boolean): void {
    const { vocabulary } = this.trace;
    const { name, hasContract, contract, mock } = target;
    const key = hasContract ? contract.source : '';
    vocabulary.addCallee({ role: name, terms: () => termsOf(target.contract, hasContract) }, key);
    vocabulary.addParty(name, toService);
    vocabulary.addParty(from, fromService);
    mock?.trace.vocabulary.addParty(from, fromService);
    if (standsAlone) vocabulary.addLink({ from, to: name });
  }
}
