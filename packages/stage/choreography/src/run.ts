import type { Broker } from '@rehearsal/brokers';
import type { Client, WSClient } from '@rehearsal/clients';
import { loadModel, type Model } from '@rehearsal/conformance';
import { asSetUp, type ClosingAssertion, type SettleOptions, type Trace } from '@rehearsal/core';
import { verifyNone } from '@rehearsal/exchange';
import type { EventMock, Mock, RSMock, WSMock } from '@rehearsal/mocks';
import { RuleMonitor, type Rule } from '@rehearsal/rules';
import { checkOptionNames, messageOf, TaskQueue, UsageError } from '@rehearsal/support';
import type { Definition } from './definition/definition';
import { Edge } from './edge';
import { ENACT_OPTION_NAMES, type EnactOptions } from './enact-options';
import type { RunningService } from './running-service';
import { allDone } from './running/all-done';
import { Stage } from './running/stage';
import { TestClients } from './running/test-clients';
import { timelineOf } from './running/timeline';

/** A choreography while it is enacted. */
export class Run {
  readonly #monitors: RuleMonitor[] = [];
  #parts: { readonly stage: Stage; readonly clients: TestClients } | undefined;
  #model: Model | undefined;
  #wiring: Promise<void> | undefined;
  readonly #resets = new TaskQueue();
  #stopping: Promise<void> | undefined;
  readonly #checkUse: (() => void) | undefined;

  /** @internal `checkUse` throws where the run must not be used. */
  constructor(checkUse?: () => void) {
    this.#checkUse = checkUse;
  }

  /** Every message between the roles since the last reset. */
  get trace(): Trace {
    return this.stage.trace;
  }

  /** The choreography's BPMN model. */
  get model(): Model {
    if (this.#model) return this.#model;
    throw new UsageError(`${this.stage.definition.options.name ?? 'This choreography'} names no model.`);
  }

  /** A client for a role or a service. For a REST role, give the type: `client<RSClient>('bank')`. */
  client<Kind extends Client = WSClient>(name: string): Kind {
    return this.#started.clients.of(this.stage.entrance(name)) as Kind;
  }

  /** The intercepted address of a role or a service, for a client of your own. Its calls have no known sender. */
  url(name: string): string {
    return this.stage.entrance(name).interceptor.url;
  }

  /** The mock that stands in for a role. For a role that has only events, it is that of `eventMock`. */
  mock<Kind extends Mock | EventMock = WSMock | RSMock>(role: string): Kind {
    return this.stage.mocks.named(role) as Kind;
  }

  /** The mock that consumes and publishes a mocked role's events. */
  eventMock(role: string): EventMock {
    return this.stage.mocks.forEvents(role);
  }

  /** The broker of this name, or the only one: to publish, or to cut a service off. */
  broker(name?: string): Broker {
    return this.stage.brokers.named(name);
  }

  /** Each end is a role, a service, or `'*'` for anyone. */
  edge(from: string, to: string): Edge {
    return new Edge(this.stage, from, to);
  }

  service(name: string): RunningService {
    return this.stage.services.named(name);
  }

  /** Resolves when nothing has been in flight for a while. */
  settled(options?: SettleOptions): Promise<void> {
    return this.trace.settled(options);
  }

  /** Resolves when this many nodes share the role's requests. They stay until the run stops. */
  async scale(role: string, nodes: number): Promise<void> {
    await this.stage.scaling.scale(role, nodes);
  }

  /** Watches rules, across resets, until the monitor or the run stops. A violation fails calls, waits and `verify`. */
  monitor(rules: Rule | readonly Rule[]): RuleMonitor {
    const monitor = new RuleMonitor(this.trace, rules);
    this.#monitors.push(monitor);
    return monitor;
  }

  /** The messages, the injected faults and the services' output since the last reset, as text. */
  timeline(): string {
    return timelineOf(this.stage);
  }

  /** Throws if a service died, a mock or a broker has a problem, a fault never fired, or a rule is violated or unmet. */
  verify(): void {
    verifyNone('The run', [...this.problems(), ...this.unmetRules(), ...this.lateProblems()]);
  }

  /** Clears the trace, the stubs, the faults and the queues, and starts the services that are down. */
  reset(): Promise<void> {
    return this.#resets.run(() => this.#reset());
  }

  /** Ends every process and closes every server. The trace stays. */
  stop(): Promise<void> {
    return (this.#stopping ??= this.#strike());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** @internal */
  get stage(): Stage {
    return this.#started.stage;
  }

  /** @internal What `verify` complains of, one paragraph each. */
  problems(): string[] {
    const { journal, mocks, brokers, faults, trace } = this.stage;
    trace.eras.noteVerified();
    return [
      ...journal.deaths.map(messageOf),
      ...[...mocks.all, ...brokers.all, faults].flatMap((part) => part.problems()),
      ...this.#monitors.flatMap((monitor) => monitor.problems()),
    ];
  }

  /** @internal The monitored rules that still wait for a message, as the violations that they are if none comes. */
  unmetRules(closing?: readonly ClosingAssertion[]): string[] {
    const rules = this.#monitors.flatMap((monitor) => monitor.unmet(closing));
    return rules.map((rule) => rule.judge(this.trace.snapshot()).message);
  }

  /** @internal What has come of the tests that were verified, and the names that the monitors have waited for in vain. */
  lateProblems(): string[] {
    return [
      ...this.stage.traces.flatMap(({ eras }) => eras.takeProblems()),
      ...this.#monitors.flatMap((monitor) => monitor.misnamed(false)),
    ];
  }

  /** @internal */
  get monitors(): readonly RuleMonitor[] {
    return this.#monitors;
  }

  /** @internal */
  async start(definition: Definition, options: EnactOptions): Promise<void> {
    checkOptionNames('enact', options, ENACT_OPTION_NAMES);
    const stage = new Stage(options.services ? definition.with(options.services) : definition, options);
    this.#parts = { stage, clients: new TestClients(stage) };
    try {
      await (this.#wiring = stage.wire());
      await allDone([this.#raiseCurtain(stage.services.all, false), this.#loadModel(definition)]);
      const [death] = stage.journal.deaths;
      if (death) throw death;
    } catch (error) {
      await this.stop().catch(() => undefined);
      throw error;
    }
  }

  get #started(): { readonly stage: Stage; readonly clients: TestClients } {
    this.#checkUse?.();
    if (this.#parts) return this.#parts;
    throw new UsageError('The choreography has not started. Use the run inside a test or a hook.');
  }

  async #reset(): Promise<void> {
    const { services, starter, mocks } = this.stage;
    starter.refuseIfOver();
    await this.#forget();
    for (const mock of mocks.all) mock.reset();
    const nodes = services.all.flatMap((service) => service.nodes);
    await allDone(nodes.map(async (node) => await node.reset?.()));
    const down = services.all.filter(({ isRunning }) => !isRunning);
    const hasLostState = down.length > 0 || services.all.some(({ isFresh }) => isFresh);
    if (hasLostState) await this.#raiseCurtain(down, true);
    await allDone(
      services.all.flatMap(({ addedNodes }) => [...addedNodes].map((node) => starter.start(node))),
    );
  }

  async #raiseCurtain(chosen: readonly RunningService[], isAgain: boolean): Promise<void> {
    const { stage, clients } = this.#started;
    const { beforeStart, setUp = true } = stage.options;
    await asSetUp(() => beforeStart?.(this));
    await stage.services.start(chosen);
    const hasSetUp = setUp && stage.definition.options.setUp !== undefined;
    if (hasSetUp) {
      await stage.journal.unlessOneDies(stage.scaling.bypassed(() => asSetUp(() => clients.setUp())));
      await stage.windDown();
    }
    for (const service of stage.services.all) service.isFresh = false;
    if (isAgain) for (const mock of stage.mocks.all) mock.reset();
    if (hasSetUp || isAgain) stage.trace.reset();
  }

  async #forget(): Promise<void> {
    const { stage, clients } = this.#started;
    // Now, so that a death in the course of the reset is not forgotten with it.
    stage.journal.deaths = [];
    stage.faults.reset();
    stage.trace.reset();
    await allDone(stage.brokers.all.map((broker) => broker.reset()));
    clients.forgetCookies();
    stage.journal.forgetEntries();
  }

  async #loadModel({ options, site }: Definition): Promise<void> {
    if (options.model === undefined) return;
    const { file, ...names } = typeof options.model === 'string' ? { file: options.model } : options.model;
    try {
      this.#model = await loadModel(file, names);
    } catch (error) {
      throw site.at('model').error(messageOf(error), { cause: error });
    }
  }

  async #strike(): Promise<void> {
    if (this.#parts === undefined) return;
    for (const monitor of this.#monitors) monitor.stop();
    // Servers that are still being opened could not be closed.
    await Promise.allSettled([this.#wiring]);
    await allDone([this.#parts.stage.strike(), this.#parts.clients.close()]);
  }
}
