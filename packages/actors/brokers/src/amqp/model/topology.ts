import { isDeepStrictEqual } from 'node:util';
import type { Party } from '../../broker-event';
import type { Inbox } from '../../recording/inbox';
import { keysOf, type AmqpEvent } from '../amqp-event';
import { bindingTakes, type Binding } from './binding';
import { readTable } from '../wire/field-table';
import { hasFlag, type Method } from '../wire/methods';
import { Queue } from './queue';

/** Every broker has these, by type. */
const BUILT_IN_EXCHANGES = {
  'amq.direct': 'direct',
  'amq.fanout': 'fanout',
  'amq.topic': 'topic',
  'amq.headers': 'headers',
  'amq.match': 'headers',
};

interface Exchange {
  readonly type: string;
  readonly alternate?: unknown;
}

/** The exchanges, queues and bindings that the taps have seen the broker accept. */
export class Topology {
  readonly queues = new Map<string, Queue>();
  readonly exchanges = new Map<string, Exchange>(
    Object.entries(BUILT_IN_EXCHANGES).map(([name, type]) => [name, { type }]),
  );
  /** Those that were there before the run, with bindings that we have not seen. */
  readonly foreignExchanges = new Set<string>();
  /** The names that the broker has told consumers for a direct reply address, and the address that each stands for. */
  readonly aliases = new Map<string, string>();
  #bindings: Binding[] = [];
  #hasStreams = false;

  constructor(
    private readonly hasOutsiders: boolean,
    private readonly ping: () => Promise<unknown>,
  ) {}

  queue(name: string): Queue {
    let queue = this.queues.get(name);
    if (queue === undefined) {
      const isKnown = (exchange: string): boolean =>
        !this.foreignExchanges.has(exchange) && (!this.hasOutsiders || exchange === '');
      queue = new Queue(name, { isKnown, ping: this.ping });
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
        this.queue(queue).configure(table);
        this.#hasStreams ||= this.queue(queue).isStream;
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

  /** @param inbox What the queue's `openInbox` gave this consumer. */
  changeConsumers(queue: Queue, inbox: Inbox, party: Party, change: 1 | -1): void {
    const { consumers } = queue;
    if (change > 0) consumers.push(party);
    else consumers.splice(consumers.indexOf(party), 1);
    const present = inbox === queue.inbox ? [...consumers] : change > 0 ? [party] : [];
    if (present.length > 0) inbox.consumers = present;
    inbox.attend(present.length > 0);
    if (present.length === 0) queue.readers.delete(inbox);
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
    const hasUnseenBindings = [...this.queues.values()].some(({ inbox }) => inbox.hasUnseenWays);
    return [...this.queues.keys(), ...bound, ...(hasUnseenBindings ? ['#'] : [])];
  }

  route(event: AmqpEvent): Inbox[] {
    return [...this.reach(event).queues].flatMap((name) => this.queues.get(name)?.inboxes ?? []);
  }

  countInStreams(event: AmqpEvent): void {
    if (!this.#hasStreams) return;
    for (const name of this.reach(event).queues) {
      const queue = this.queues.get(name);
      if (queue?.isStream) queue.length++;
    }
  }

  isBound(queue: string): boolean {
    return this.#bindings.some((binding) => binding.queue === queue);
  }

  /** The names of all that the event passes and comes to. */
  reach(event: AmqpEvent): { exchanges: Set<string>; queues: Set<string> } {
    const exchanges = new Set([event.exchange]);
    if (event.exchange === '')
      return { exchanges, queues: new Set(keysOf(event).map((key) => this.aliases.get(key) ?? key)) };
    const queues = new Set<string>();
    for (const name of exchanges) {
      const { type = '', alternate } = this.exchanges.get(name) ?? {};
      const taking = this.#bindings.filter((one) => one.source === name && bindingTakes(one, type, event));
      const isUnroutable = taking.length === 0 && !this.foreignExchanges.has(name);
      if (isUnroutable && typeof alternate === 'string') exchanges.add(alternate);
      for (const { queue, exchange } of taking) {
        if (queue === '') exchanges.add(exchange);
        else queues.add(queue);
      }
    }
    return { exchanges, queues };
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
