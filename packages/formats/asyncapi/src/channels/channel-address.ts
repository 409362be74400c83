import { below, type ChannelBinding, type ChannelParameters, type EventPlace } from '@rehearsal/contract';
import { formatViolations, type Headers, type Violation } from '@rehearsal/core';
import { fieldOf, groupOf } from '@rehearsal/json-schema';
import { sampleShape, type Shape } from '@rehearsal/shapes';
import { getField, setField, suggest, UsageError, type PlainObject } from '@rehearsal/support';
import type { ChannelModel } from '../model/models';
import { Address } from './address';
import { textAt } from './headers';

export interface Arrival {
  readonly parameters: ChannelParameters;
  readonly violations: readonly Violation[];
  readonly precision: number;
}

const FREE_TEXT: Shape = { kind: 'string' };
const IGNORES_KEYS = /^(fanout|headers)$/;

/** Where a channel's events go, by its address and its bindings. */
export class ChannelAddress {
  /** The one to publish to comes first. */
  readonly topics: readonly Address[];
  readonly names: readonly string[];
  /** Those of `topics` that the operation uses, without an address that its bindings replace. */
  readonly keys: readonly Address[];
  readonly #queue: Address | undefined;
  readonly #bound: readonly Address[];

  /** @param subject Such as `the operation "pay"`. */
  constructor(
    private readonly model: ChannelModel,
    private readonly subject: string,
  ) {
    const { amqp, kafka } = model.bindings;
    const templates = [kafka?.topic, ...(amqp?.routingKeys ?? []), model.address].filter(
      (one) => one !== undefined,
    );
    this.topics = [...new Set(templates)].map((template) => new Address(template));
    this.#bound = (amqp?.boundKeys ?? []).map((template) => new Address(template));
    const count = kafka?.topic === undefined ? new Set(amqp?.routingKeys).size : 1;
    this.keys = this.topics.slice(0, count || 1);
    this.names = [...new Set([...this.topics, ...this.#bound].flatMap(({ names }) => names))];
    this.#queue = amqp?.queue === undefined ? undefined : new Address(amqp.queue);
  }

  shapeOf(name: string): Shape {
    return this.model.parameters.get(name)?.schema.shape() ?? FREE_TEXT;
  }

  arrivalAt({ topic, exchange }: EventPlace): Arrival | undefined {
    const { amqp } = this.model.bindings;
    const isAtExchange = exchange !== undefined && exchange === amqp?.exchange;
    const isElsewhere = exchange !== undefined && amqp?.exchange !== undefined && !isAtExchange;
    // The default exchange reaches every queue by its name.
    const direct = exchange === '' && this.#queue ? [this.#queue] : [];
    const bound = exchange === '' ? [] : this.#bound;
    for (const address of [...(isElsewhere ? [] : this.topics), ...direct, ...bound]) {
      const texts = address.match(topic);
      if (texts) return this.#read(address, texts);
    }
    return isAtExchange && this.#takesAnyKey ? { parameters: {}, violations: [], precision: 0 } : undefined;
  }

  /** The parameters that the event repeats at their `location`, but with another value. */
  discrepanciesIn({ parameters }: Arrival, headers: Headers, value: unknown): Violation[] | undefined {
    let found: Violation[] | undefined;
    for (const [name, { schema, location }] of this.model.parameters) {
      const text = location && textAt(location, headers, value);
      if (text === undefined || !Object.hasOwn(parameters, name)) continue;
      const own = schema.write(getField(parameters, name));
      if (own !== schema.write(schema.read(text).value))
        (found ??= []).push({
          path: `path.${name}`,
          message: `is "${own}", but ${location?.text} is "${text}"`,
        });
    }
    return found;
  }

  topicFor({ parameters = {}, value, seed }: Parameters<ChannelBinding['topicFor']>[0] = {}): string {
    const [address] = this.topics;
    const unknown = Object.keys(parameters).find((name) => !this.names.includes(name));
    if (unknown !== undefined)
      throw new UsageError(
        `The channel of ${this.subject} has no parameter "${unknown}". ${suggest(unknown, this.names)}`,
      );
    if (address === undefined && this.#takesAnyKey) return '';
    if (address === undefined)
      throw new UsageError(`The channel of ${this.subject} has no address, so give the topic itself.`);
    const topic = address.fill((name) => this.#textOf(name, getField(parameters, name), value, seed));
    const texts = address.match(topic);
    if (texts === undefined)
      throw new UsageError(
        `"${topic}" is not an address of the form ${address.template}. A parameter must fill just its own level.`,
      );
    const { violations } = this.#read(address, texts);
    if (violations.length === 0) return topic;
    throw new UsageError(
      `"${topic}" does not fit the channel of ${this.subject}:\n${formatViolations(violations)}`,
    );
  }

  get #takesAnyKey(): boolean {
    const { exchange, exchangeType = '' } = this.model.bindings.amqp ?? {};
    return Boolean(exchange) && (IGNORES_KEYS.test(exchangeType) || this.topics.length === 0);
  }

  #read({ names, precision }: Address, texts: readonly string[]): Arrival {
    const parameters: PlainObject = {};
    const violations: Violation[] = [];
    names.forEach((name, index) => {
      const read = this.model.parameters.get(name)?.schema.read(texts[index]);
      setField(parameters, name, read ? read.value : texts[index]);
      violations.push(...below(`path.${name}`, read?.violations ?? []));
    });
    return { parameters, violations, precision };
  }

  #textOf(name: string, given: unknown, payload: unknown, seed: number | undefined): string {
    const { schema, location, default: usual } = this.model.parameters.get(name) ?? {};
    const write = (value: unknown): string => (schema ? schema.write(value) : String(value));
    const known = given ?? (location && textAt(location, {}, payload)) ?? usual;
    if (known !== undefined) return write(known);
    const { separator = ' ' } = this.topics[0] ?? {};
    const fitsLevel = (value: unknown): boolean =>
      /^[^\s+*#]+$/.test(write(value)) && !write(value).includes(separator);
    // The parameter's name makes its sample plausible.
    const field = fieldOf(name, { kind: 'union', options: [this.shapeOf(name)], accepts: fitsLevel }, true);
    return write(getField(sampleShape({ kind: 'object', content: groupOf([field]) }, { seed }), name));
  }
}
