import type { Broker } from '@rehearsal/brokers';
import type { Client, WSClient } from '@rehearsal/clients';
import type { Model } from '@rehearsal/conformance';
import type { Contract, ContractTypes, Untyped } from '@rehearsal/contract';
import {
  verifyNone,
  type Between,
  type IfTyped,
  type NameIn,
  type RunTypes,
  type Problem,
  type SettleOptions,
  type Trace,
} from '@rehearsal/core';
import type { Target } from '@rehearsal/interceptor';
import type { EventMock, Mock, RSMock, WSMock } from '@rehearsal/mocks';
import type { Rule, RuleMonitor } from '@rehearsal/rules';
import { DONE, UsageError, type Done } from '@rehearsal/support';
import { Edge } from './edge';
import type { Role } from './role';
import type { RunningDependency } from './running-dependency';
import type { RunningService } from './running-service';
import { addressesOf, type Address } from './running/addresses';
import type { Stage } from './running/stage';
import { timelineOf } from './running/timeline';
import type { EndName, MockName, PartyName, RoleNamed } from './typing/party-names';
import type { ClientIn } from './typing/role-clients';
import type { BrokerIn, EventMockIn, MockIn } from './typing/role-mocks';

// The methods infer the roles from `this`, so that a typed run can be given wherever an untyped one is taken.

/** A choreography while it is enacted. `Roles` is what `rehearsal types` writes for its descriptor. */
export class Run<out Roles extends RunTypes = RunTypes> {
  readonly #stageNow: () => Stage | undefined;
  readonly #checkUse: (() => void) | undefined;

  /** @internal A test file has its run before there is a stage. `checkUse` throws where the run must not be used. */
  constructor(stageNow: () => Stage | undefined, checkUse?: () => void) {
    this.#stageNow = stageNow;
    this.#checkUse = checkUse;
  }

  /** Every message between the roles since the last reset. */
  get trace(): Trace<Roles> {
    return this.#stage.trace as Trace<Roles>;
  }

  /** The choreography's BPMN model. */
  get model(): Model {
    const { model, definition } = this.#stage;
    if (model) return model;
    throw new UsageError(`${definition.options.name ?? 'This choreography'} names no model.`);
  }

  /** A client for a role or a service. In an untyped run, give a REST role's type: `client<RSClient>('bank')`. */
  client<Kind extends Client = WSClient, Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    name: NameIn<Own, 'callees', Name>,
  ): IfTyped<Own, ClientIn<Own, Name>, Kind>;
  client(name: string): Client {
    const { clients, routes } = this.#stage;
    return clients.of(routes.entrance(name));
  }

  /** The intercepted address of a role or a service, for a client of your own. Its calls have no known sender. */
  url<Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    name: NameIn<Own, 'callees', Name>,
  ): string;
  url(name: string): string {
    return this.#stage.routes.entrance(name).interceptor.url;
  }

  /** The mock that stands in for a role. For a role that has only events, it is that of `eventMock`. */
  mock<Kind extends Mock = WSMock | RSMock, Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    role: MockName<Own, Name, 'mock' | 'eventMock'>,
  ): IfTyped<Own, MockIn<Own, Name>, Kind>;
  mock(role: string): Mock {
    return this.#stage.mocks.named(role);
  }

  /** The mock that consumes and publishes a mocked role's events. */
  eventMock<
    Types extends ContractTypes<Types> = Untyped,
    Own extends RunTypes = RunTypes,
    Name extends string = string,
  >(
    this: Run<Own>,
    role: MockName<Own, Name, 'eventMock'>,
  ): IfTyped<Own, EventMockIn<Own, Name>, EventMock<Types>>;
  eventMock(role: string): Mock {
    return this.#stage.mocks.forEvents(role);
  }

  /** The broker of this name, or the only one: to publish, or to cut a service off. */
  broker<Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    name?: NameIn<Own, 'brokers', Name>,
  ): IfTyped<Own, BrokerIn<Own, Name>, Broker>;
  broker(name?: string): Broker {
    return this.#stage.brokers.named(name);
  }

  /** Each end is a role, a service, or `'*'` for anyone. */
  edge<Own extends RunTypes, From extends string, To extends string>(
    this: Run<Own>,
    from: EndName<Own, From>,
    to: EndName<Own, To>,
  ): Edge<IfTyped<Own, Between<Own, RoleNamed<Own, From>, RoleNamed<Own, To>>, RunTypes>>;
  edge(from: string, to: string): Edge {
    return new Edge(this.#stage, from, to);
  }

  service<Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    name: PartyName<Own, Name>,
  ): RunningService;
  service(name: string): RunningService {
    return this.#stage.services.named(name);
  }

  /** A database or another plain TCP server: its address, and the faults of a service's connections to it. */
  dependency<Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    name: NameIn<Own, 'dependencies', Name>,
  ): RunningDependency;
  dependency(name: string): RunningDependency {
    return this.#stage.dependencies.named(name);
  }

  /** Resolves when nothing has been in flight for a while. */
  settled(options?: SettleOptions): Promise<void> {
    return this.trace.settled(options);
  }

  /** Resolves when this many nodes share the role's requests. They stay until the run stops. */
  scale<Own extends RunTypes = RunTypes, Name extends string = string>(
    this: Run<Own>,
    role: PartyName<Own, Name>,
    nodes: number,
  ): Promise<void>;
  async scale(role: string, nodes: number): Promise<void> {
    await this.#stage.scaling.scale(role, nodes);
  }

  /** Watches rules, across resets, until the monitor or the run stops. A violation fails calls, waits and `verify`. */
  monitor(rules: Rule | readonly Rule[]): RuleMonitor {
    return this.#stage.monitors.add(rules);
  }

  /** The messages, the injected faults and the services' output since the last reset, as text. */
  timeline(): string {
    return this.timelineIfAny() ?? 'No message was sent, and no service printed anything.';
  }

  /** @internal For a failure, which may be of a check with a trace of its own, and then has nothing to do with this run. */
  timelineIfAny(): string | undefined {
    const { trace, journal } = this.#stage;
    return timelineOf(trace, journal);
  }

  /**
   * Throws if a service died, a mock or a broker has a problem, an edge was used for a protocol that it cannot carry, a
   * fault never fired, or a rule is violated or unmet.
   */
  verify(): Done {
    const stage = this.#stage;
    verifyNone('The run', [...stage.problems(), ...stage.monitors.unmet(), ...stage.lateProblems()]);
    return DONE;
  }

  /** Clears the trace, the stubs, the faults and the queues, and starts the services that are down. */
  async reset(): Promise<void> {
    await this.#stage.reset();
  }

  /** Ends every process and closes every server. The trace stays. */
  async stop(): Promise<void> {
    await this.#stageNow()?.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** @internal The name under which the test's clients call. */
  get tester(): string {
    return this.#stage.definition.tester;
  }

  /** @internal */
  get roles(): readonly Role[] {
    return this.#stage.definition.cast.roles;
  }

  /** @internal */
  get hasBroker(): boolean {
    return this.#stage.brokers.all.length > 0;
  }

  /** @internal The role's own AsyncAPI document, loaded. `declarationsOf(event)` gives an event's operations. */
  eventContractOf(role: string): Contract | undefined {
    return this.#stage.brokers.contractOf(role);
  }

  /** @internal Whoever can be called, under its name in the trace. A role comes once for each of its services. */
  get callees(): Target[] {
    return this.#stage.routes.entrances.map(({ target }) => target);
  }

  /** @internal Whoever `client(name)` calls. */
  callee(name: string): Target {
    return this.#stage.routes.entrance(name).target;
  }

  /** @internal */
  addresses(): Address[] {
    return addressesOf(this.#stage);
  }

  /** @internal What has gone wrong since the last reset, one paragraph each. */
  problems(): Problem[] {
    return this.#stage.problems();
  }

  get #stage(): Stage {
    this.#checkUse?.();
    const stage = this.#stageNow();
    if (stage) return stage;
    throw new UsageError('The choreography has not started. Use the run inside a test or a hook.');
  }
}
