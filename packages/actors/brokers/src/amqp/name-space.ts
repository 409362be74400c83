import { withHeaderTable } from './amqp-event';
import { mapStrings, readTable } from './field-table';
import type { Command } from './frames';
import type { Method } from './methods';

/** Every broker has these, by type. We declare copies of our own. */
export const BUILT_IN_EXCHANGES: Readonly<Record<string, string>> = {
  'amq.direct': 'direct',
  'amq.fanout': 'fanout',
  'amq.topic': 'topic',
  'amq.headers': 'headers',
  'amq.match': 'headers',
};

/** Moves exchanges and queues into a corner of the broker that is ours alone, and back. */
export class NameSpace {
  readonly #prefix: string;

  constructor(prefix: string) {
    this.#prefix = prefix && `${prefix}.`;
  }

  /** Names that the broker makes up, such as `amq.gen-Xa2`, are private already. */
  name(name: string): string {
    const isBrokers = name === '' || (name.startsWith('amq.') && !(name in BUILT_IN_EXCHANGES));
    return isBrokers ? name : this.#prefix + name;
  }

  /** On the default exchange, a routing key is a queue's name. */
  routingKey(exchange: string, key: string): string {
    return exchange === '' ? this.name(key) : key;
  }

  /** A name or a sentence of the broker's, as a service should see it. */
  readonly plain = (text: string): string => text.replaceAll(this.#prefix, '');

  outward(command: Command): Command {
    if (this.#prefix === '') return command;
    const { method, content } = command;
    const { exchange, source, queue, routingKey } = method;
    const renamed: Method = {
      ...method,
      exchange: this.name(exchange),
      source: this.name(source),
      queue: this.name(queue),
      routingKey: method.name === 'basic.publish' ? this.routingKey(exchange, routingKey) : routingKey,
      table: method.name.endsWith('.declare') ? this.#outwardArguments(method.table) : method.table,
    };
    return { method: renamed, content };
  }

  inward(command: Command): Command {
    if (this.#prefix === '') return command;
    const { method, content } = command;
    const { plain } = this;
    const renamed: Method = {
      ...method,
      exchange: plain(method.exchange),
      queue: plain(method.queue),
      routingKey: plain(method.routingKey),
      text: plain(method.text),
    };
    if (!content?.properties.includes(this.#prefix)) return { method: renamed, content };
    // The headers of a dead letter name the queues and exchanges that it has been through.
    const properties = withHeaderTable(content.properties, (table) => mapStrings(table, plain));
    return { method: renamed, content: { ...content, properties } };
  }

  #outwardArguments(table: Buffer): Buffer {
    const namesQueue = readTable(table)['x-dead-letter-exchange'] === '';
    return mapStrings(table, (text, field) => {
      const isExchange = field === 'x-dead-letter-exchange' || field === 'alternate-exchange';
      return isExchange || (namesQueue && field === 'x-dead-letter-routing-key') ? this.name(text) : text;
    });
  }
}
