import { loadModel, type Model } from '@rehearsal/conformance';
import { asSetUp, Trace, type Problem } from '@rehearsal/core';
import { enlist, FaultPlan } from '@rehearsal/faults';
import { readAllowList } from '@rehearsal/redirects';
import { messageOf, ProcessError, TaskQueue } from '@rehearsal/support';
import { entranceOf } from '../containers/entrance-of';
import type { Definition } from '../definition/definition';
import { NodeFactory } from '../nodes/node-factory';
import type { StageOptions } from '../stage-options';
import { allDone } from './all-done';
import { Brokers } from './brokers';
import { castRun, type Casting } from './casting';
import { ConsumerGroups } from './consumer-groups';
import { Containers } from './containers';
import { ContractShelf } from './contract-shelf';
import { Dependencies } from './dependencies';
import { fillLaunch } from './fill-launch';
import { FixedAddresses } from './fixed-addresses';
import { introduceCast } from './introduce-cast';
import { Journal } from './journal';
import { Monitors } from './monitors';
import type { Part } from './part';
import { RoleMocks } from './role-mocks';
import { Routes } from './routes';
import { Scaling } from './scaling';
import { Senders } from './senders';
import { Servers } from './servers';
import { Services } from './services';
import { targetOf } from './target-of';
import { TestClients } from './test-clients';
import { QUIET_FOR, windDown } from './wind-down';

/** Everything that runs while a choreography is enacted, and the order in which it is started, reset and stopped. */
export class Stage {
  readonly trace: Trace;
  readonly faults = new FaultPlan();
  readonly journal: Journal;
  readonly dependencies: Dependencies;
  readonly brokers: Brokers;
  readonly mocks: RoleMocks;
  readonly scaling: Scaling;
  readonly services: Services;
  readonly routes: Routes;
  readonly clients: TestClients;
  readonly monitors: Monitors;
  /** The choreography's BPMN model, once the stage has started. */
  model: Model | undefined;
  readonly #casting: Casting;
  readonly #servers: Servers;
  readonly #groups: ConsumerGroups;
  readonly #fixedAddresses: FixedAddresses;
  readonly #containers: Containers;
  readonly #parts: readonly Part[];
  readonly #resets = new TaskQueue();
  #opening: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;

  /** @param beforeStart Runs whenever services are about to be started. */
  constructor(
    readonly definition: Definition,
    private readonly options: StageOptions,
    private readonly beforeStart: () => unknown,
  ) {
    const { faults } = this;
    const { allow = [], ...network } = { ...definition.options.network, ...options.network };
    const allowed = readAllowList(allow, (problem) => definition.site.at('network', 'allow').error(problem));
    const { tls: targetTls, limits } = options.contracts ?? {};
    const trace = (this.trace = new Trace(definition.options.trace));
    const journal = (this.journal = new Journal(trace, definition.cast, options.onOutput));
    const casting = (this.#casting = castRun(definition, options.mock));
    introduceCast(trace.vocabulary, definition, casting);
    enlist({ plan: faults, trace, tester: definition.tester });

    const containers: Containers = new Containers({
      ...{ definition, casting, trace, journal, network, allowed },
      redirectsOf: (player) => this.#fixedAddresses.redirectsOf(player),
      trustFiles: () => this.#fixedAddresses.trustFiles,
      entranceOf: (address) => entranceOf(address, { routes, brokers, servers }),
    });
    this.#containers = containers;
    const factory = new NodeFactory({
      ...{ definition, trace, journal, containers },
      launch: (plan, port) =>
        this.#fixedAddresses.redirect(plan, port, containers.inherit(plan, fillLaunch(plan, port, this))),
    });
    const servers = (this.#servers = new Servers({ definition, trace, journal, containers }));
    this.dependencies = new Dependencies(definition, casting.started, servers, journal, network);
    this.brokers = new Brokers(definition, casting.started, servers, (port) => containers.show(port), {
      ...network,
      trace,
      faults,
    });
    this.mocks = new RoleMocks(definition, casting.mocked, this.brokers, trace, limits);
    const groups = (this.#groups = new ConsumerGroups(this.brokers, journal));
    this.services = new Services(definition.cast, casting.started, factory, journal, trace, groups);
    this.scaling = new Scaling(this.services, groups, options.deployer);
    this.routes = new Routes(
      definition,
      casting.started,
      (callee, contracts) => targetOf(callee, contracts, this),
      { ...network, trace, targetTls, limits },
      faults,
    );
    const { routes, brokers, dependencies, services } = this;
    this.#fixedAddresses = new FixedAddresses({
      ...{ definition, casting, trace, journal, allowed },
      ...{ routes, brokers, dependencies, services, signal: options.signal },
    });
    this.clients = new TestClients(definition, this.routes, this.services, { trace, limits });
    this.monitors = new Monitors(trace);
    this.#parts = [
      containers,
      // Before the servers, so that what was held back has arrived when they are reset.
      this.dependencies,
      servers,
      this.brokers,
      this.mocks,
      this.scaling,
      this.services,
      this.routes,
      this.#fixedAddresses,
      new Senders(casting.started, routes, services),
      this.clients,
      this.monitors,
    ];
  }

  /** The run's own, and those of its mocks. */
  get traces(): Trace[] {
    return [...new Set([this.trace, ...this.mocks.all.map(({ trace }) => trace)])];
  }

  /** Resolves when every service is ready and the set-up calls are made. Otherwise nothing is left running. */
  async start(): Promise<void> {
    const { signal } = this.options;
    const giveUp = (): Promise<void> => this.stop().catch(() => undefined);
    const onAbort = (): void => void giveUp();
    signal?.addEventListener('abort', onAbort);
    try {
      signal?.throwIfAborted();
      await (this.#opening = this.#open());
      await allDone([this.#setUp(false), this.#loadModel()]);
      signal?.throwIfAborted();
      const [death] = this.journal.deaths;
      if (death) throw death;
    } catch (error) {
      await giveUp();
      // A service may have died of a refused call without saying to which host.
      const refusals = [...this.#fixedAddresses.problems(), ...this.#containers.problems()];
      if (!(error instanceof ProcessError) || refusals.length === 0) throw error;
      throw new ProcessError([error.message, ...refusals].join('\n\n'), { cause: error.cause });
    } finally {
      signal?.removeEventListener('abort', onAbort);
    }
  }

  reset(): Promise<void> {
    return this.#resets.run(async () => {
      this.services.refuseIfOver();
      // First, so that a death in the course of the reset is not forgotten with it.
      this.journal.forgetDeaths();
      this.faults.reset();
      this.trace.reset();
      for (const part of this.#parts) await part.reset?.();
      if (this.#parts.some(({ hasLostState }) => hasLostState)) await this.#setUp(true);
      await this.services.startAddedNodes();
    });
  }

  /** Waits for what has been set off. Mocks say when they have more to do, so with only those there is no silence to wait out. */
  windDown(): Promise<void> {
    return windDown(this.trace, this.#casting.started.length > 0 ? QUIET_FOR : 0);
  }

  /** What has gone wrong since the last reset, one paragraph each. */
  problems(): Problem[] {
    this.trace.eras.noteVerified();
    return [
      ...this.journal.deaths.map(messageOf),
      ...[...this.#parts, this.faults].flatMap((part) => part.problems?.() ?? []),
    ];
  }

  /** What has come of the tests that were verified, and the names that the monitors have waited for in vain. */
  lateProblems(): Problem[] {
    return [
      ...this.traces.flatMap(({ eras }) => eras.takeProblems()),
      ...this.monitors.all.flatMap((monitor) => monitor.misnamed(false)),
    ];
  }

  stop(): Promise<void> {
    return (this.#stopping ??= this.#takeDown());
  }

  async #open(): Promise<void> {
    const players = this.#casting.started.map(({ player }) => player);
    const contracts = await ContractShelf.load(this.definition, players, this.options.contracts ?? {});
    for (const part of this.#parts) await part.open?.(contracts);
  }

  /** Starts what is down, and makes the set-up calls. A test sees nothing of either, but for the very first start. */
  async #setUp(isAgain: boolean): Promise<void> {
    await asSetUp(this.beforeStart);
    for (const part of this.#parts) await part.start?.();
    const hadBacklog =
      !isAgain &&
      (await this.journal.unlessOneDies(this.#groups.untilCaughtUp(this.services.all, this.trace)));
    if (hadBacklog) await this.windDown();
    const { setUp = true } = this.options;
    const hasCalls = setUp && this.definition.options.setUp !== undefined;
    if (hasCalls) {
      await this.journal.unlessOneDies(this.scaling.bypassed(() => asSetUp(() => this.clients.setUp())));
      await this.windDown();
    }
    for (const part of this.#parts) part.noteSetUp?.();
    if (isAgain) this.mocks.reset();
    if (hasCalls || hadBacklog || isAgain) this.trace.reset();
  }

  async #loadModel(): Promise<void> {
    const { options, site } = this.definition;
    if (options.model === undefined) return;
    const { file, ...names } = typeof options.model === 'string' ? { file: options.model } : options.model;
    try {
      this.model = await loadModel(file, names);
    } catch (error) {
      throw site.at('model').error(messageOf(error), { cause: error });
    }
  }

  /** Every step is taken, whatever became of those before it. */
  async #takeDown(): Promise<void> {
    // Servers that are still being opened could not be closed.
    await Promise.allSettled([this.#servers.abandonStarts(), this.#opening]);
    this.faults.abandonWaiting();
    const failures: unknown[] = [];
    for (const step of ['stop', 'close'] as const) {
      for (const part of this.#parts.toReversed()) {
        try {
          await part[step]?.();
        } catch (error) {
          failures.push(error);
        }
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
