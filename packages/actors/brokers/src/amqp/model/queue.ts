import { clock, type PlainObject } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import { Inbox, type QueueRules } from '../../recording/inbox';
import { amqpEvent, type AmqpEvent } from '../amqp-event';

/** With any of these arguments, a queue may let an event go without delivering it. */
const LEAKS = ['x-message-ttl', 'x-max-length', 'x-max-length-bytes', 'x-delivery-limit'];

export interface QueueSurroundings {
  /** Whether we have seen every binding of this exchange. */
  readonly isKnown: (exchange: string) => boolean;
  readonly ping: () => Promise<unknown>;
}

/** Our picture of one queue at the broker. */
export class Queue implements QueueRules<AmqpEvent> {
  readonly inbox: Inbox;
  /** One for each subscription. */
  readonly consumers: Party[] = [];
  /** A stream gives every event to each of its consumers. */
  readonly readers = new Set<Inbox>();
  arguments: PlainObject = {};
  isStream = false;
  /** Of a stream that the run has made: how many events have gone to it, and how many of them before the last reset. */
  length = 0;
  firstOffset = 0;
  isAutoDelete = false;
  /** The connection that an exclusive queue belongs to. */
  owner: object | undefined;
  /** For the stand-in of a direct reply address: hands an event of ours to its consumer. */
  deliver: ((event: AmqpEvent) => void) | undefined;
  #learntLifetime: number | undefined;
  /** Whether a dead letter has come from it, which only a policy explains if its arguments do not. */
  #hasUnseenRule = false;
  /** Whether an event that expires here may have done so by a time that it or an argument gave. */
  #hasSeenExpiration = false;
  /** An event expires only once it is the first in its queue. */
  #lastExpiry = 0;

  constructor(
    readonly name: string,
    private readonly surroundings: QueueSurroundings,
  ) {
    this.inbox = new Inbox(name, surroundings.ping);
    this.inbox.rules = this;
  }

  get inboxes(): Inbox[] {
    return this.isStream ? [...this.readers] : [this.inbox];
  }

  get hasUnseenExit(): boolean {
    const exchange = this.arguments['x-dead-letter-exchange'];
    if (typeof exchange !== 'string') return this.#hasUnseenRule;
    return !this.surroundings.isKnown(exchange);
  }

  configure(given: PlainObject): void {
    this.arguments = given;
    this.isAutoDelete ||= given.auto_delete === true;
    this.isStream = given['x-queue-type'] === 'stream';
    this.inbox.isLeaky ||= LEAKS.some((leak) => leak in given);
  }

  /** Where a new consumer's events wait. */
  openInbox(): Inbox {
    if (!this.isStream) return this.inbox;
    const reader = new Inbox(this.name, this.surroundings.ping);
    reader.hasUnseenWays = true;
    this.readers.add(reader);
    return reader;
  }

  expires(event: AmqpEvent): boolean {
    return this.#ownLifetime(event) < Infinity;
  }

  lifetimeOf(event: AmqpEvent): number | undefined {
    const own = this.#ownLifetime(event);
    if (own === Infinity) {
      this.#lastExpiry = Infinity;
      return undefined;
    }
    const now = clock.now();
    this.#lastExpiry = Math.max(now + own, this.inbox.waiting.isEmpty ? 0 : this.#lastExpiry);
    if (this.#lastExpiry < Infinity) return this.#lastExpiry - now;
    this.inbox.isLeaky = true;
    return undefined;
  }

  deadLetterOf(event: AmqpEvent): AmqpEvent | undefined {
    const { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': key } = this.arguments;
    if (typeof exchange !== 'string') return undefined;
    const hasKey = typeof key === 'string';
    const headers = { ...event.properties.headers, ...(hasKey && { CC: undefined, BCC: undefined }) };
    const properties = { ...event.properties, headers, expiration: undefined };
    return amqpEvent(exchange, hasKey ? key : event.topic, event.payload, properties);
  }

  learnLifetime(lifetime: number): void {
    this.#hasUnseenRule = true;
    if (!this.#hasSeenExpiration) this.#learntLifetime = lifetime;
  }

  #ownLifetime({ properties: { expiration } }: AmqpEvent): number {
    const stated = [this.arguments['x-message-ttl'], expiration].map((one) => Number(one ?? NaN));
    const least = Math.min(...stated.filter((one) => one >= 0));
    this.#hasSeenExpiration ||= least < Infinity;
    return least < Infinity ? least : (this.#learntLifetime ?? Infinity);
  }
}
