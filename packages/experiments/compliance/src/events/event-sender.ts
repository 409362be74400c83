import { randomUUID } from 'node:crypto';
import { bindingOf, sampleFor, type Broker, type PublishOptions } from '@rehearsal/brokers';
import type { Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { isPlainObject, joinPath, UsageError, withValueAt } from '@rehearsal/support';

const ANSWER_TOPIC = 'rehearsal-answers';
const MOST_SAMPLES = 60;

export function isReceived(operation: Operation): boolean {
  return operation.events?.action === 'receive';
}

function pathTo(wanted: string, value: unknown, path = ''): string | undefined {
  if (!isPlainObject(value)) return value === wanted ? path : undefined;
  return Object.entries(value)
    .map(([name, field]) => pathTo(wanted, field, joinPath(path, name)))
    .find(Boolean);
}

/** How a request says where its answer is to go. With neither, the contract has said it. */
interface Asking {
  readonly replyTo?: string;
  /** The payload's field that holds the address. */
  readonly field?: string | undefined;
}

function askingFor(operation: Operation, carriesHeaders: boolean): Asking {
  const binding = bindingOf(operation);
  const value = operation.sample('request');
  const { payload, headers } = binding.request.write(value);
  const address = binding.replyAddress({
    ...{ topic: binding.request.topicFor({ value }), payload, value },
    headers: { ...headers, 'reply-to': ANSWER_TOPIC },
  });
  if (address !== undefined && address !== ANSWER_TOPIC)
    return { field: binding.response?.address === undefined ? pathTo(address, value) : undefined };
  if (carriesHeaders) return { replyTo: ANSWER_TOPIC };
  throw new UsageError(
    `${operation.name} takes the address for its answer from a header, and this broker carries none. ` +
      'Use an AMQP or MQTT 5 broker, or leave it out of events.operations.',
  );
}

/** Publishes the events of one operation that a role receives, and asks for the answer if it has one. */
export class EventSender {
  readonly #asking: Asking | undefined;

  constructor(
    private readonly broker: Broker,
    readonly operation: Operation,
    private readonly from: string,
  ) {
    const { carriesHeaders } = broker.board.payloads.dialect;
    this.#asking = bindingOf(operation).response && askingFor(operation, carriesHeaders);
  }

  get wantsAnswer(): boolean {
    return this.#asking !== undefined;
  }

  /** One for each of its messages, by the message's name. */
  samples(): Map<string | undefined, unknown> {
    const { request } = bindingOf(this.operation);
    const found = new Map<string | undefined, unknown>();
    for (let seed = 1; seed <= MOST_SAMPLES && found.size < (request.messageNames.length || 1); seed++) {
      const sample = this.#sample(seed);
      const { message } = request.write(sample);
      if (!found.has(message)) found.set(message, sample);
    }
    return found;
  }

  /** @param isPartial Whether the required rest is to be sampled. */
  send(given: unknown, isPartial = false): Promise<Message> {
    const payload = isPartial && given !== undefined ? given : this.#withAddress(given ?? this.#sample(1));
    const { topic, options } = this.#routeFor(payload);
    const outline = { topic, payload, isPartial, options: { ...options, ...this.#askingOptions() } };
    return this.broker.publishAs({ role: this.from, service: this.from }, outline);
  }

  #sample(seed: number): unknown {
    const { operation } = this;
    return sampleFor({ operation, direction: 'request', channel: bindingOf(operation).request }, seed);
  }

  /** A generated address could be one to which nobody may publish. */
  #withAddress(value: unknown): unknown {
    const field = this.#asking?.field;
    const addressed = field === undefined ? value : withValueAt(value, field, ANSWER_TOPIC);
    return addressed === value || this.operation.validate('request', addressed).length === 0
      ? addressed
      : value;
  }

  #askingOptions(): PublishOptions {
    if (this.#asking === undefined || !this.broker.board.payloads.dialect.carriesHeaders) return {};
    // An answer must repeat an id that it is sent, so there is none unless declared. The request's own is sampled with it.
    const { request, response } = bindingOf(this.operation);
    const wantsId = response?.hasCorrelationId && !request.hasCorrelationId;
    return { replyTo: this.#asking.replyTo, correlationId: wantsId ? randomUUID() : undefined };
  }

  /** By its name, unless another role's document has that name for another channel. */
  #routeFor(value: unknown): { topic: string; options: PublishOptions } {
    const { name } = this.operation;
    const { contracts, dialect } = this.broker.board.payloads;
    const { request } = bindingOf(this.operation);
    const namesakes = contracts.documents?.operations.filter(({ names }) => names.includes(name)) ?? [];
    if (namesakes[0] === this.operation) return { topic: name, options: {} };
    const exchange = dialect.hasExchanges ? request.amqp?.exchange : undefined;
    return { topic: request.topicFor({ value }), options: { exchange } };
  }
}
