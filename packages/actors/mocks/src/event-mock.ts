import { EVENT_OPTION_NAMES, type Broker, type LocalConsumer, type PublishOptions } from '@rehearsal/brokers';
import type { ContractTypes, Untyped } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { openContract, type ContractSource } from '@rehearsal/exchange';
import { checkOptionNames, UsageError } from '@rehearsal/support';
import { checkEventMockOptions, type EventMockOptions } from './events/event-mock-options';
import { EventService, type EventSettings } from './events/event-service';
import { mockParty } from './follow-ups';
import { checkMockName, Mock } from './mock';
import { checkBroker } from './mock-options';
import type { EventTypes, Speaking, StubsFor } from './stub-types';

export type OwnPublishOptions = Omit<PublishOptions, 'from'>;

/** Stands in for a service that consumes and publishes events. It takes nothing away from real consumers. */
export class EventMock<Types extends ContractTypes<Types> = Untyped> extends Mock {
  /** @internal */
  declare service: EventService | undefined;
  readonly #broker: Broker;
  readonly #settings: EventSettings;
  readonly #consumer: LocalConsumer;
  /** Its own contract, until the broker has been told of it. */
  #unloaded: ContractSource | undefined;
  #hasEverStarted = false;

  constructor(name: string, broker: Broker, options: EventMockOptions = {}) {
    checkMockName(name);
    super(name, checkBroker(broker).trace);
    const { trace } = this;
    this.#broker = broker;
    this.#settings = { name, trace, options: { ...checkEventMockOptions(name, options), broker } };
    this.#unloaded = options.contract;
    this.#consumer = {
      party: mockParty(name),
      queues: () => this.service?.queues() ?? [],
      takes: (message, event, reaches) =>
        this.#serviceFor(message)?.takes({ message, event }, reaches) ?? false,
      consume: async (message, event, reaches) => {
        // It may have been stopped while the event was on its way.
        const service = broker.board.consumers.has(this.#consumer) ? this.#serviceFor(message) : undefined;
        return (await service?.consume({ message, event }, reaches, service !== this.service)) ?? false;
      },
      abandon: () => this.service?.pause(),
    };
    this.#adoptIfLoaded();
    broker.board.names.mocked(name);
    trace.vocabulary.addParty(name, name);
    trace.vocabulary.addLink({ from: name, to: undefined });
  }

  /** Its broker's. */
  get url(): string {
    return this.#broker.url;
  }

  get port(): number {
    return Number(new URL(this.url).port);
  }

  /** Throws, since it serves no HTTP. */
  get contractUrl(): string {
    throw new UsageError(`The ${this.name} mock takes events, and publishes no contract.`);
  }

  /** Throws, since it is reached through its broker. */
  setPort(): this {
    throw new UsageError(
      `The ${this.name} mock has no port of its own. Give its Broker the option { port }.`,
    );
  }

  /**
   * Subscribes to an operation, a topic or a topic filter, with stubs that say what to do with its events. They are
   * checked against the contract at once, or by `start()` if that is still to load it.
   */
  returnFor<Name extends keyof Types & string, Told extends unknown[]>(
    operation: Name,
    ...responses: StubsFor<Told, Speaking<'events', Types>, Name>
  ): this {
    return this.addStubs(operation, responses);
  }

  /** As `Broker.publish`, with this mock as the sender. */
  publish<Name extends keyof Types & string>(
    operation: Name,
    payload?: Types[Name]['request'] | EventTypes<Types[Name]>['request'],
    options?: OwnPublishOptions,
  ): Promise<Message>;
  publish(
    topic: string,
    payload: unknown,
    options: OwnPublishOptions & { readonly validate: false },
  ): Promise<Message>;
  async publish(topic: string, payload?: unknown, options: OwnPublishOptions = {}): Promise<Message> {
    checkOptionNames('publish', options, [...EVENT_OPTION_NAMES, 'validate']);
    if (this.#unloaded !== undefined) await this.#load();
    return this.#broker.publishAs(this.#consumer.party, { topic, payload, options });
  }

  /** @internal */
  protected get hasEverStarted(): boolean {
    return this.#hasEverStarted;
  }

  /** @internal */
  protected prepareFor(): void {
    this.#adoptIfLoaded();
  }

  /** @internal */
  protected async open(): Promise<void> {
    if (this.service === undefined) await this.#load();
    this.#adoptIfLoaded();
    this.#hasEverStarted = true;
    this.#broker.board.consumers.add(this.#consumer);
    this.#broker.board.adapter.reviewMocks?.();
  }

  /** @internal */
  protected close(): undefined {
    this.#broker.board.consumers.delete(this.#consumer);
    this.#broker.board.adapter.reviewMocks?.();
  }

  /** @internal */
  protected renew(): void {
    this.service = undefined;
    this.#adoptIfLoaded();
    this.#broker.board.adapter.reviewMocks?.();
  }

  async #load(): Promise<void> {
    const { contracts, limits } = this.#broker.board.payloads;
    const { allowImportsFrom, importMap } = this.#settings.options;
    await contracts.load();
    this.#unloaded &&= await openContract(this.#unloaded, { limits, allowImportsFrom, importMap });
    this.#adoptIfLoaded();
  }

  #adoptIfLoaded(): void {
    const { contracts } = this.#broker.board.payloads;
    if (typeof this.#unloaded === 'string' || !contracts.isLoaded) return;
    if (this.#unloaded) contracts.addMock(this.name, this.#unloaded);
    this.#unloaded = undefined;
    this.service ??= new EventService(this.#settings, contracts.ofParty(this.name) ?? contracts.own);
    this.checkWaitingStubs(this.service);
  }

  #serviceFor(message: Message): EventService | undefined {
    return this.serviceOf(this.trace.eras.ofMessage(message) ?? this.trace.era);
  }
}
