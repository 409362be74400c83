import { Trace } from '@rehearsal/core';
import { enlist, FaultPlan } from '@rehearsal/faults';
import { targetOfMock, type Target } from '@rehearsal/interceptor';
import { beforeLoadOn } from '@rehearsal/load';
import { UsageError } from '@rehearsal/support';
import { misnamed, type Callee } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { EnactOptions } from '../enact-options';
import { NodeFactory } from '../nodes/node-factory';
import { NodeStarter } from '../nodes/node-starter';
import { RunningService } from '../running-service';
import { allDone } from './all-done';
import { Brokers } from './brokers';
import { castRun, type Casting } from './casting';
import { ContractShelf } from './contract-shelf';
import { fillLaunch } from './fill-launch';
import { introduceCast } from './introduce-cast';
import { Journal } from './journal';
import { RoleMocks } from './role-mocks';
import { Routes, type Route } from './routes';
import { Scaling } from './scaling';
import { Services } from './services';
import { QUIET_FOR, windDown } from './wind-down';

/** Everything that runs while a choreography is enacted, and the order in which it is set up and taken down. */
export class Stage {
  readonly trace: Trace;
  readonly faults = new FaultPlan();
  readonly starter = new NodeStarter();
  readonly journal: Journal;
  readonly casting: Casting;
  readonly brokers: Brokers;
  readonly mocks: RoleMocks;
  readonly routes: Routes;
  readonly services: Services;
  readonly scaling: Scaling;
  readonly #factory: NodeFactory;

  constructor(
    readonly definition: Definition,
    readonly options: EnactOptions,
  ) {
    const { faults } = this;
    const network = { ...definition.options.network, ...options.network };
    const { tls: targetTls, limits } = options.contracts ?? {};
    const trace = (this.trace = new Trace(definition.options.trace));
    const journal = (this.journal = new Journal(trace, options.onOutput));
    enlist({ plan: faults, trace, tester: definition.options.tester });
    this.casting = castRun(definition, options.mock);
    introduceCast(trace.vocabulary, definition, this.casting);
    this.brokers = new Brokers(definition, { ...network, trace, faults });
    this.mocks = new RoleMocks(definition, this.casting.mocked, this.brokers, trace);
    this.routes = new Routes({ ...network, trace, targetTls, limits }, faults);
    this.services = new Services(definition.cast, journal);
    beforeLoadOn(trace, (role) => this.services.untilCallable(role));
    this.#factory = new NodeFactory({
      ...{ definition, trace, journal },
      launch: (plan, port) => fillLaunch(plan, port, this.routes, this.brokers),
    });
    this.scaling = new Scaling(this.services, this.#factory, this.starter, options.deployer);
  }

  /** The run's own, and those of its mocks. */
  get traces(): Trace[] {
    return [...new Set([this.trace, ...this.mocks.all.map(({ trace }) => trace)])];
  }

  /** Mocks say when they have more to do, so with only those there is no silence to wait out. */
  windDown(): Promise<void> {
    return windDown(this.trace, this.casting.started.length > 0 ? QUIET_FOR : 0);
  }

  /** Gives everything its address. No service is started yet. */
  async wire(): Promise<void> {
    const { definition, casting, options } = this;
    const players = casting.started.map(({ player }) => player);
    const contracts = await ContractShelf.load(definition, players, options.contracts ?? {});
    for (const plan of casting.started) {
      const node = await this.#factory.create(plan, contracts.of(plan.player));
      this.services.all.push(new RunningService(plan, node, this.journal, this.starter));
    }
    await this.brokers.start(casting.started);
    await this.mocks.start(contracts, options.contracts?.limits);
    for (const { vocabulary } of this.traces.slice(1)) vocabulary.standIn(this.trace);
    const references = casting.started
      .flatMap((plan) => plan.references)
      .filter((to) => to.kind === 'partner');
    await allDone(
      definition.cast.callees.flatMap((callee) => {
        const target = this.#targetOf(callee, contracts);
        const callers = references.filter((to) => to.callee === callee).map(({ caller }) => caller);
        return target
          ? [undefined, ...callers].map((caller) => this.routes.open(callee, caller, target))
          : [];
      }),
    );
  }

  /** The way in for a test. Of a role's several services, that of the first. */
  entrance(name: string): Route {
    const callees = this.definition.cast.calleesNamed(name, misnamed);
    const callee = callees.find(({ player }) => player?.name === name) ?? callees[0];
    const route = callee && this.routes.find(callee);
    if (route) return route;
    throw new UsageError(`"${name}" cannot be called: it has no contract or address in this run.`);
  }

  /** Where each role and each broker can be reached from outside. It is for printing, so it has no password. */
  addresses(): { role: string; service: string | undefined; url: string }[] {
    const { definition, routes, brokers } = this;
    const entrances = routes.all.filter(({ caller, callee }) => !caller && definition.servesHttp(callee));
    return [
      ...entrances.map(({ callee, target, interceptor }) => ({
        role: callee.name,
        service: target.mock ? 'mock' : callee.player?.name,
        url: interceptor.url,
      })),
      ...definition.cast.brokers.map((name) => ({
        role: name,
        service: 'broker',
        url: this.trace.redactor.text(brokers.named(name).url),
      })),
    ];
  }

  /** Every step is taken, whatever became of those before it. */
  async strike(): Promise<void> {
    const steps = [
      () => this.starter.end(),
      () => allDone([this.scaling.restore(), this.services.stop()]),
      () => this.routes.close(),
      () => allDone(this.mocks.all.map((mock) => mock.stop())),
      () => allDone(this.brokers.all.map((broker) => broker.stop())),
    ];
    const failures: unknown[] = [];
    this.faults.abandonWaiting();
    for (const step of steps) await step().catch((error: unknown) => failures.push(error));
    this.#factory.close();
    if (failures.length > 0) throw failures[0];
  }

  #targetOf(callee: Callee, contracts: ContractShelf): Target | undefined {
    const mock = this.mocks.of(callee.role);
    // The mock's own operations are those of its stubs, which must not be shadowed by the routes.
    const routed = contracts.routesOf(callee.role);
    if (mock)
      return routed
        ? (Object.create(targetOfMock(mock), { contract: { value: routed } }) as Target)
        : targetOfMock(mock);
    const service = this.services.of(callee.player);
    const isMocked = callee.role !== undefined && this.casting.mocked.has(callee.role);
    if (service === undefined || isMocked) return undefined;

    const { node, plan, isOurs } = service;
    const { path: stated } = plan.player.service.options;
    const keepsOwnPath = !isOurs && stated === undefined && plan.player.roles.length < 2;
    const path = keepsOwnPath ? node.address.pathname + node.address.search : contracts.pathOf(callee);
    const contract = contracts.forCallsTo(callee);
    const address = (): URL => this.scaling.balancerOf(plan.player) ?? node.address;
    let known = { address: address(), endpoint: new URL(path, address()) };
    return {
      name: callee.name,
      contract: contract ?? routed ?? contracts.plain,
      hasContract: contract !== undefined,
      door: this.services.doorOf(service),
      get endpoint() {
        if (known.address !== address()) known = { address: address(), endpoint: new URL(path, address()) };
        return known.endpoint;
      },
    };
  }
}
