import type { Operation } from '@rehearsal/contract';
import {
  slipFor,
  withoutHoleNames,
  type EventTerms,
  type Message,
  type MessagePattern,
  type Violation,
} from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import type { Adapter } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import { bindingOf, namesOf } from '../contracts/channel-names';
import { declarationsOf, isOfDocument } from '../contracts/declarations';
import { fixedTypesOf, hasEnvelopeSchema } from '../contracts/declared-messages';
import { isEnvelope } from '../contracts/envelopes';
import { WAIVER } from '../contracts/outlets';
import { patternMisfits } from '../contracts/pattern-misfits';
import type { Payloads } from './payloads';

/** Topics may hold ids, and then there is no end to them. */
const MOST_REMEMBERED = 10_000;

/** The names of its messages, and the CloudEvent types that their schemas fix. */
function messageNamesOf(operation: Operation): string[] {
  return bindingOf(operation).request.messages.flatMap((message) => [
    ...message.aliases,
    ...(hasEnvelopeSchema(message) ? fixedTypesOf(message).map(String) : []),
  ]);
}

/** Whether a template is its address, whatever each calls the parameters. */
function hasAddress(operation: Operation, template: string): boolean {
  const { address = '' } = bindingOf(operation).request;
  return template.includes('{') && withoutHoleNames(address) === withoutHoleNames(template);
}

/** The names of a broker's events, by which its trace checks patterns. They outlast a reset. */
export class EventNames implements EventTerms {
  readonly #published = new Set<string>();
  /** By the mock's name. */
  readonly #ofMocks = new Map<string, Set<string>>();
  readonly #connected = new Set<string>();
  readonly #publishers = new Set<string | undefined>();

  constructor(
    private readonly adapter: Adapter,
    private readonly payloads: Payloads,
    private readonly hasOutsiders: boolean,
  ) {}

  get hasRecords(): boolean | undefined {
    return this.adapter.hasPartitions;
  }

  /** A service of this role has been given an address. */
  connected(role: string): void {
    this.#connected.add(role);
  }

  published(topic: string, role: string | undefined): void {
    this.#publishers.add(role);
    if (this.#published.size < MOST_REMEMBERED) this.#published.add(topic);
  }

  /** A mock is there, and has stubs for these operations, topics or filters. */
  mocked(mock: string, ...names: string[]): void {
    this.#ofMocks.set(mock, new Set([...(this.#ofMocks.get(mock) ?? []), ...names]));
  }

  names(): string[] {
    const { operationField } = this.payloads;
    const operations = this.payloads.contracts.all?.operations ?? [];
    const topics = operationField === undefined ? [...this.#published, ...this.adapter.subscriptions()] : [];
    const all = [
      ...topics,
      ...[...this.#ofMocks.values()].flatMap((names) => [...names]),
      ...operations.flatMap((operation) => [
        ...namesOf(operation),
        ...(isOfDocument({ operation }) ? messageNamesOf(operation) : []),
      ]),
    ];
    // A filter takes a misspelt topic as readily as any.
    return all.filter((name) => !/(^|[./])[#+*]($|[./])/.test(name));
  }

  /** Kafka makes a misspelt topic at once, and whatever the test then rules out does not happen. */
  refuseSlip(event: BrokerEvent): void {
    const { topic } = event;
    if (!this.hasRecords || this.#published.has(topic) || [...this.adapter.route(event)].length > 0) return;
    const stubbed = [...this.#ofMocks.values()].flatMap((names) => [...names]);
    const consumed = [...this.adapter.subscriptions(), ...stubbed];
    const near = slipFor(topic, consumed);
    if (near === undefined || consumed.some((filter) => this.adapter.matches(filter, topic))) return;
    if (this.payloads.contracts.all?.operationsAt({ topic }).length) return;
    throw new UsageError(`Nobody consumes "${topic}". Did you mean "${near}"? ${WAIVER}`);
  }

  mayHave(name: string): boolean {
    const { contracts, channels, operationField, hasSeenCloudEvent } = this.payloads;
    const { own, documents } = contracts;
    const namesItself = operationField !== undefined || hasSeenCloudEvent;
    if (own === undefined || documents === undefined || namesItself) return true;
    if (documents.operations.some((operation) => hasAddress(operation, name))) return true;
    return [...channels.operationsCalled(name, documents), ...channels.repliesOn(name, documents)].length > 0;
  }

  mayPublish(role: string): boolean {
    return this.#connected.has(role) || this.#ofMocks.has(role) || this.#publishers.has(role);
  }

  mayDeliver(role: string, name: string | undefined): boolean {
    const isConnected = this.#connected.has(role);
    const filters = [
      ...(isConnected ? this.adapter.subscriptions() : []),
      ...(this.#ofMocks.get(role) ?? []),
    ];
    if (isConnected && this.hasOutsiders) return true;
    const { operationField, contracts, hasSeenCloudEvent } = this.payloads;
    const namesAreTopics = operationField === undefined && !contracts.documents && !hasSeenCloudEvent;
    if (name === undefined || !namesAreTopics) return filters.length > 0;
    return filters.some((filter) => this.adapter.matches(filter, name));
  }

  hasSchemaFor(event: Message): boolean {
    return declarationsOf(event).length > 0;
  }

  misfits(name: string, pattern: MessagePattern): readonly Violation[] {
    const { contracts, hasSeenCloudEvent } = this.payloads;
    const { all } = contracts;
    if (all === undefined) return [];
    const named = all.operations.filter(({ names }) => names.includes(name));
    const meant =
      named.length > 0
        ? []
        : (contracts.documents?.operations ?? []).filter(
            (operation) => hasAddress(operation, name) || messageNamesOf(operation).includes(name),
          );
    if (meant.length > 0) {
      const found = meant.map((operation) => {
        // Under other names than the contract's, the parameters are the pattern's own.
        const isRenamed = name.includes('{') && bindingOf(operation).request.address !== name;
        return this.misfits(operation.name, isRenamed ? { ...pattern, path: undefined } : pattern);
      });
      return found.sort((one, other) => one.length - other.length)[0] ?? [];
    }
    const operations = named.length > 0 ? named : all.operationsAt({ topic: name });
    const envelopes = operations.filter((operation) => isEnvelope(operation, 'request'));
    const isAlways = envelopes.length > 0 && envelopes.length === operations.length;
    const mayBe = envelopes.length > 0 || hasSeenCloudEvent;
    return patternMisfits(all, name, pattern, isAlways ? 'always' : mayBe ? 'perhaps' : 'never');
  }
}
