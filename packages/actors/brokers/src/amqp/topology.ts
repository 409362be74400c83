import { isDeepStrictEqual } from 'node:util';
import type { Party } from '../broker-event';
import { Inbox } from '../recording/inbox';
import type { AmqpEvent } from './amqp-event';
import { bindingTakes, type Binding } from './binding';
import { readTable } from './field-table';
import { hasFlag, type Method } from './methods';
import { BUILT_IN_EXCHANGES } from './name-space';

/** With any of these arguments, a queue may let an event go without delivering it. */
const LEAKS = ['x-message-ttl', 'x-max-length', 'x-max-length-bytes', 'x-delivery-limit'];

export interface Queue {
  readonly name: string;
  readonly inbox: Inbox;
  /** One for each subscription. */
  readonly consumers: Party[];
  isAutoDelete: boolean;
  /** The connection that an exclusive queue belongs to. */
  owner: object | undefined;
}

interface Exchange {
  readonly type: string;
  readonly alternate?: unknown;
}

/** The exchanges, queues and bindings that the taps have seen the broker accept, in the services' names. */
export class Topology {
  readonly queues = new Map<string, Queue>();
  readonly exchanges = new Map<string, Exchange>(
    Object.entries(BUILT_IN_EXCHANGES).map(([name, type]) => [name, { type }]),
  );
  #bindings: Binding[] = [];

  constructor(private readonly hasOutsiders: boolean) {}

  queue(name: string): Queue {
    let queue = this.queues.get(name);
    if (queue === undefined) {
      queue = { name, inbox: new Inbox(name), consumers: [], isAutoDelete: false, owner: undefined };
      queue.inbox.isLeaky = this.hasOutsiders;
      this.queues.set(name, queue);
    }
    return queue;
  }

  /** Follows a request that the broker has carried out for `connection`. */
  apply(method: Method, connection: object): void {
    const { name, source, queue, exchange, routingKey, type } = method;
    const table = readTable(method.table);
    const binding = { source, queue, exchange, routingKey, arguments: table };
    if (hasFlag(method, 'passive')) return;
    switch (name) {
      case 'exchange.declare':
        return void this.exchanges.set(exchange, { type, alternate: table['alternate-exchange'] });
      case 'exchange.delete':
        this.exchanges.delete(exchange);
        return this.#unbind((known) => known.source === exchange || known.exchange === exchange);
      case 'queue.declare':
        this.queue(queue).inbox.isLeaky ||= LEAKS.some((leak) => leak in table);
        this.queue(queue).isAutoDelete = hasFlag(method, 'autoDelete');
        this.queue(queue).owner = hasFlag(method, 'exclusive') ? connection : undefined;
        return;
      case 'queue.delete':
        return this.#remove(queue);
      case 'queue.purge':
        return this.queue(queue).inbox.clear();
      case 'queue.bind':
      case 'exchange.bind':
        if (!this.#bindings.some((known) => isDeepStrictEqual(known, binding))) this.#bindings.push(binding);
        return;
      case 'queue.unbind':
      case 'exchange.unbind':
        return this.#unbind((known) => isDeepStrictEqual(known, binding));
    }
  }

  changeConsumers(queue: Queue, party: Party, change: 1 | -1): void {
    const { consumers, inbox } = queue;
    if (change > 0) consumers.push(party);
    else consumers.splice(consumers.indexOf(party), 1);
    if (consumers.length > 0) inbox.consumers = [...consumers];
    inbox.attend(consumers.length > 0);
    const isGone = consumers.length === 0 && queue.isAutoDelete;
    if (isGone && this.queues.get(queue.name) === queue) this.#remove(queue.name);
  }

  connectionClosed(connection: object): void {
    for (const { name, owner } of this.queues.values()) if (owner === connection) this.#remove(name);
  }

  /** The routing keys that reach a queue. Only a direct or a topic exchange looks at them. */
  keys(): string[] {
    const bound = this.#bindings.map(({ source, routingKey }) =>
      ['direct', 'topic'].includes(this.exchanges.get(source)?.type ?? '') ? routingKey : '#',
    );
    return [...this.queues.keys(), ...bound];
  }

  route(event: AmqpEvent): Inbox[] {
    const names = event.exchange === '' ? [event.topic] : this.#queuesFor(event);
    return [...names].flatMap((name) => this.queues.get(name)?.inbox ?? []);
  }

  #queuesFor(event: AmqpEvent): Set<string> {
    const queues = new Set<string>();
    const reached = new Set([event.exchange]);
    for (const name of reached) {
      const { type = '', alternate } = this.exchanges.get(name) ?? {};
      const taking = this.#bindings.filter((one) => one.source === name && bindingTakes(one, type, event));
      if (taking.length === 0 && typeof alternate === 'string') reached.add(alternate);
      for (const { queue, exchange } of taking) {
        if (queue === '') reached.add(exchange);
        else queues.add(queue);
      }
    }
    return queues;
  }

  #remove(name: string): void {
    this.queues.get(name)?.inbox.clear();
    this.queues.delete(name);
    this.#unbind((known) => known.queue === name);
  }

  #unbind(isGone: (binding: Binding) => boolean): void {
    this.#bindings = this.#bindings.filter((binding) => !isGone(binding));
    for (const { inbox } of this.queues.values()) inbox.doubt();
  }
}
