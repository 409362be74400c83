import type { AdapterSettings, Bypass, MockSubscription } from '../../adapter';
import { keysOf, type AmqpEvent } from '../amqp-event';
import { keyMatches } from './binding';
import type { Topology } from './topology';

const SAY_WHERE =
  'Say where the mocked service gets it, with fromQueue() or fromExchange() in the stub, or in its contract.';

function describe({ exchange, topic }: AmqpEvent): string {
  return exchange === '' ? `the queue "${topic}"` : `the exchange "${exchange}" with the key "${topic}"`;
}

/** Decides whether the queue of a mocked service would get an event. That queue may not exist, as nobody declares it. */
export class MockQueues {
  /** The mocked role that each queue has turned out to be of, and whether a stub or a contract said so. */
  readonly #owners = new Map<string, { role: string | undefined; isStated: boolean }>();
  /** By role and subscription: the queue that it was taken to mean. */
  readonly #guesses = new Map<string, string>();

  constructor(
    private readonly topology: Topology,
    private readonly settings: AdapterSettings,
  ) {}

  bypass(event: AmqpEvent, subscription: MockSubscription): Bypass | undefined {
    const { party, name, source } = subscription;
    const { queue, key, exchange = key === undefined ? undefined : this.settings.exchange } = source;
    const { exchanges, queues } = this.topology.reach(event);
    const elsewhere = (why: string): Bypass => ({
      reason: `It was sent to ${describe(event)}, ${why}.`,
      isAmbiguous: false,
    });
    const own = queue ?? (exchange === '' ? (key ?? event.topic) : party.role);
    if (own !== undefined && queues.has(own)) return this.#claim(own, subscription);
    if (exchange !== undefined) {
      const isBound = exchange !== '' && exchanges.has(exchange) && this.#fits(exchange, key, event);
      const wanted =
        exchange === '' ? `the queue "${own}"` : `"${exchange}"${key === undefined ? '' : ` with "${key}"`}`;
      return isBound ? undefined : elsewhere(`and the mock gets it from ${wanted}`);
    }
    if (queue !== undefined && (event.exchange === '' || this.topology.isBound(queue)))
      return elsewhere(`which does not lead to the mock's queue "${queue}"`);
    if (event.exchange === '') return this.#guessQueue(event, subscription, elsewhere);
    if (exchanges.has(this.settings.exchange) || (event.topic === '' && name === event.exchange))
      return undefined;
    const { reason } = elsewhere(`and not to the broker's "exchange", which is "${this.settings.exchange}"`);
    return { reason: `${reason} ${SAY_WHERE}`, isAmbiguous: !this.settings.isExchangeStated };
  }

  forget(): void {
    this.#owners.clear();
    this.#guesses.clear();
  }

  #fits(exchange: string, key: string | undefined, event: AmqpEvent): boolean {
    const { type = 'topic' } = this.topology.exchanges.get(exchange) ?? {};
    if (key === undefined || (type !== 'topic' && type !== 'direct')) return true;
    return keysOf(event).some((own) => (type === 'direct' ? own === key : keyMatches(key, own)));
  }

  #claim(queue: string, { party: { role } }: MockSubscription): Bypass | undefined {
    const owner = this.#owners.get(queue);
    this.#owners.set(queue, { role, isStated: true });
    this.#attend(queue, role);
    if (owner === undefined || owner.isStated || owner.role === role) return undefined;
    return {
      reason: `The ${owner.role} mock has taken events from its queue "${queue}". ${SAY_WHERE}`,
      isAmbiguous: true,
    };
  }

  /** A queue that no service consumes is taken to be the mock's, as long as no other reading is possible. */
  #guessQueue(
    event: AmqpEvent,
    { party: { role }, name }: MockSubscription,
    elsewhere: (why: string) => Bypass,
  ): Bypass | undefined {
    const { topic } = event;
    const known = this.topology.queues.get(topic);
    const owner = this.#owners.get(topic);
    const services = known?.inbox.consumers.filter(({ mocked }) => !mocked) ?? [];
    const other = [...services, ...(owner?.isStated ? [owner] : [])].find((one) => one.role !== role);
    if (other) return elsewhere(`which is that of ${other.role ?? 'another client'}`);
    if (name !== topic && keyMatches(name, topic))
      return this.settings.exchange === ''
        ? undefined
        : elsewhere('and a filter gets only what goes through an exchange');
    if (name !== topic && known?.expires(event) && known.deadLetterOf(event))
      return elsewhere('which is a delay queue');
    const guess = this.#guesses.get(`${role}\n${name}`) ?? topic;
    const rival =
      guess !== topic
        ? `it has also come by the queue "${guess}"`
        : owner && owner.role !== role && `the ${owner.role} mock takes it from there`;
    if (rival) return { reason: `${elsewhere(`and ${rival}`).reason} ${SAY_WHERE}`, isAmbiguous: true };
    this.#guesses.set(`${role}\n${name}`, topic);
    if (!owner) this.#owners.set(topic, { role, isStated: false });
    this.#attend(topic, role);
    return undefined;
  }

  /** The queue's events are then not waiting for a consumer, nor for their expiry. */
  #attend(queue: string, role: string | undefined): void {
    const inbox = this.topology.queues.get(queue)?.inbox;
    if (inbox?.consumers.length === 0) inbox.consumers = [{ role, service: role, mocked: true }];
  }
}
