import {
  noteTestAction,
  Trace,
  verifyNone,
  type Message,
  type MessagePattern,
  type Problem,
} from '@rehearsal/core';
import { enlist, FaultBuilder, FaultPlan, type FaultSelection } from '@rehearsal/faults';
import { checkOptionNames, DONE, formatValue, TaskQueue, UsageError, type Done } from '@rehearsal/support';
import type { AdapterSettings } from './adapter';
import type { Party } from './broker-event';
import { EVENT_OPTION_NAMES, type BrokerOptions, type PublishOptions } from './broker-options';
import type { EventContracts } from './contracts/event-contracts';
import { schemaSlips } from './contracts/schema-slips';
import type { Cause, EventOutline } from './event-composer';
import { checkEventFault } from './event-faults';
import { OwnEvents } from './own-events';
import { chooseProtocol, type Protocol } from './protocols';
import { resolveSettings } from './resolve-settings';
import { RunningBroker } from './running-broker';
import { linesAt, parseBrokerUrl } from './schemes';
import { Switchboard } from './switchboard';
import type { Reception } from './taps/tap-servers';

/** Stands between services and a message broker: records their events, and injects faults into them. */
export class Broker {
  readonly trace: Trace;
  readonly #address: URL | undefined;
  readonly #protocol: Protocol;
  readonly #options: BrokerOptions;
  readonly #settings: AdapterSettings;
  readonly #faults: FaultPlan;
  readonly #board: Switchboard;
  readonly #own: OwnEvents;
  #running: RunningBroker | undefined;
  /** Starts, resets and stops happen one at a time. */
  readonly #changes = new TaskQueue();

  /** A broker in this process, which speaks MQTT unless `protocol` says otherwise. */
  constructor(options?: BrokerOptions);
  /** Your own broker, at an `mqtt://`, `amqp://` or `kafka://` URL, with an `s` for TLS; without one, the embedded broker. */
  constructor(url: string | undefined, options?: BrokerOptions);
  constructor(first?: string | BrokerOptions, second?: BrokerOptions) {
    const hasUrl = typeof first === 'string' || first instanceof URL;
    this.#address = hasUrl ? parseBrokerUrl(String(first)) : undefined;
    this.#options = (hasUrl ? second : (first ?? second)) ?? {};
    this.#settings = resolveSettings(this.#options, !hasUrl);
    this.#protocol = chooseProtocol(this.#address, this.#options.protocol);
    this.trace = this.#options.trace ?? new Trace();
    this.trace.redactor.learn(this.#address?.href);
    this.#faults = this.#options.faults ?? new FaultPlan();
    if (this.#options.faults === undefined) enlist({ plan: this.#faults, trace: this.trace });
    const settings = this.#settings;
    const { Adapter } = this.#protocol;
    const parts = { trace: this.trace, faults: this.#faults, options: this.#options, settings };
    this.#board = new Switchboard({ ...parts, createAdapter: (host) => new Adapter(host, settings) });
    this.#own = new OwnEvents(this.#board, this.trace, settings.maxBodyBytes);
    this.trace.vocabulary.addParty('test', 'test');
    this.trace.feed.onLate((late) => {
      for (const problem of this.#own.problemsWith([late])) this.trace.eras.noteProblem(problem, late);
    });
  }

  /** An address for clients whose role does not matter; the trace has them as unknown. */
  get url(): string {
    return this.#started().url;
  }

  /** @internal */
  get board(): Switchboard {
    return this.#board;
  }

  /** @internal Brokers that have one of these in common take turns with each other. */
  get lines(): string[] {
    const address = this.#settings.takesTurns ? this.#address : undefined;
    return address ? linesAt(address) : [];
  }

  /** @internal */
  get contracts(): EventContracts {
    return this.#board.payloads.contracts;
  }

  start(): Promise<this> {
    return this.#changes.run(async () => {
      const { trace } = this;
      await this.contracts.load();
      const parts = { board: this.#board, trace, faults: this.#faults, settings: this.#settings };
      this.#running ??= await RunningBroker.start(this.#address, {
        ...parts,
        protocol: this.#protocol,
        listen: this.#options,
      });
      return this;
    });
  }

  /** The address to give one service in place of the broker's. `service` defaults to the role. */
  async urlFor(role: string, options: { readonly service?: string | undefined } = {}): Promise<string> {
    checkOptionNames('urlFor', options, ['service']);
    return this.urlForParty(role, options);
  }

  /** @internal As `url`, for clients that do not reach us directly. */
  urlForUnknown(reception: Reception): Promise<string> {
    return this.#started().taps.urlFor({ role: undefined, service: undefined }, reception);
  }

  /** @internal As `urlFor`, for a service that does not reach us directly. */
  async urlForParty(
    role: string,
    options: Reception & { readonly service?: string | undefined },
  ): Promise<string> {
    if (typeof role !== 'string' || role === '') {
      throw new UsageError(`urlFor takes the name of a role, not ${formatValue(role)}.`);
    }
    const { service = role } = options;
    this.trace.vocabulary.addParty(role, service);
    this.#board.names.connected(role);
    this.trace.vocabulary.addLink({ from: role, to: undefined });
    return this.#started().taps.urlFor({ role, service }, options);
  }

  /**
   * Resolves when the broker has the event. Bytes and text are sent as they are, and other values as JSON.
   * @param topic Or the name of an operation, whose contract then says where and how the event is sent.
   */
  async publish(topic: string, payload?: unknown, options: PublishOptions = {}): Promise<Message> {
    checkOptionNames('publish', options, [...EVENT_OPTION_NAMES, 'from', 'validate']);
    const { from = 'test' } = options;
    return this.publishAs({ role: from, service: from }, { topic, payload, options });
  }

  /** Chooses events for a fault. With `to` or `toService`, only that consumer's deliveries suffer it. */
  on(pattern: MessagePattern, selection?: FaultSelection): FaultBuilder {
    return new FaultBuilder(this.#faults, pattern, selection, checkEventFault);
  }

  /** Breaks the connections of a service, or of a whole role. With `reconnect: false`, it stays out until `restore`. */
  cut(service: string, options: { readonly reconnect?: boolean | undefined } = {}): void {
    checkOptionNames('cut', options, ['reconnect']);
    const { reconnect = true } = options;
    noteTestAction();
    const servers = this.#started().taps.named(service);
    if (reconnect && !servers.some((server) => server.isConnected)) {
      throw new UsageError(`"${service}" is not connected to the broker, so there is nothing to cut.`);
    }
    for (const server of servers) {
      server.isBlocked ||= !reconnect;
      this.#board.adapter.cut?.(server.party, !server.isBlocked);
      server.cut();
    }
  }

  /** Lets a service that was cut off connect again. */
  restore(service: string): void {
    noteTestAction();
    for (const server of this.#started().taps.named(service)) server.isBlocked = false;
  }

  /** Clears the trace, the faults, the queues and the retained events. Services stay connected and subscribed. */
  reset(): Promise<void> {
    return this.#changes.run(async () => {
      if (this.#running) return this.#running.reset();
      this.#board.problems.clear();
      this.#faults.reset();
      this.trace.reset();
    });
  }

  /** Throws if an event broke its contract, a fault never fired, a client was refused, or the broker went away. */
  verify(): Done {
    verifyNone('The broker', [
      ...this.problems(),
      ...this.#faults.problems(),
      ...this.trace.eras.takeProblems(),
    ]);
    return DONE;
  }

  /** Closes every connection, and removes from your own broker all that the services made there. */
  stop(): Promise<void> {
    return this.#changes.run(async () => {
      const running = this.#running;
      this.#running = undefined;
      if (running?.connection.loss) this.#board.noteProblem(running.connection.loss.message);
      await running?.stop();
      await this.#board.payloads.registry?.close();
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** @internal What `verify()` complains of, one paragraph each, besides the faults, whose plan may be shared. */
  problems(): Problem[] {
    this.trace.eras.noteVerified();
    const loss = this.#running?.connection.loss;
    return [
      ...(loss ? [loss.message] : []),
      ...this.#board.problems,
      ...this.#own.problemsWith(this.trace.messages),
      ...schemaSlips(this.trace.messages, this.#board.payloads),
    ];
  }

  /** @internal */
  async publishAs(sender: Party, outline: EventOutline, cause?: Cause): Promise<Message> {
    this.trace.vocabulary.addParty(sender.role, sender.service);
    if (cause === undefined) noteTestAction(this.trace);
    // An answer must not outwait a reset and land in the next test.
    if (cause === undefined) await this.#changes.drained;
    return this.#own.publish(this.#started(), sender, outline, cause);
  }

  /** @internal Throws for what is sure to be wrong with an event that a stub will publish. */
  checkEvent(sender: Party, outline: EventOutline, isPayloadKnown: boolean): void {
    this.#own.check(sender, outline, isPayloadKnown);
  }

  #started(): RunningBroker {
    if (this.#running) return this.#running;
    throw new UsageError('The broker is not running. Call `await broker.start()` first.');
  }
}
