import type { Passage } from '../broker-event';
import { amqpEvent, readProperties, type AmqpEvent } from './amqp-event';
import type { ChannelEnds } from './channel-ends';
import type { Content } from './frames';
import { hasFlag, newMethod, type Method } from './methods';

/** How many publishes without confirms are remembered, in case the broker closes the channel over one. */
const REMEMBERED = 1000;

interface Sent {
  readonly exchange: string;
  readonly passage: Passage;
  /** The number by which the service awaits its confirm; undefined for one of ours. */
  readonly serviceTag: number | undefined;
}

/** The publishes on one channel. Confirms are renumbered, since the broker may get more or fewer than were sent. */
export class ChannelPublishes {
  #isConfirming = false;
  #isOpen = true;
  #serviceCount = 0;
  #brokerCount = 0;
  readonly #sent = new Map<number, Sent>();
  /** In a transaction, what has been published but not committed. */
  #uncommitted: [Method, Content][] | undefined;

  constructor(private readonly ends: ChannelEnds) {}

  /** Follows `confirm.select` and the `tx` methods, before they go on. */
  changeMode({ name }: Method): void {
    if (name === 'confirm.select' && !this.#isConfirming) {
      this.#isConfirming = true;
      this.#serviceCount = this.#brokerCount = 0;
      this.#sent.clear();
    }
    if (name === 'tx.select') this.#uncommitted ??= [];
    const batch = name === 'tx.commit' || name === 'tx.rollback' ? this.#uncommitted?.splice(0) : [];
    if (name === 'tx.commit') for (const [method, content] of batch ?? []) this.#report(method, content);
  }

  published(method: Method, content: Content): void {
    if (this.#uncommitted) this.#uncommitted.push([method, content]);
    else this.#report(method, content);
  }

  /** Takes the broker's `basic.ack` or `basic.nack`. */
  confirmed(method: Method): void {
    const { name, deliveryTag } = method;
    for (const tag of hasFlag(method, 'multiple') ? this.#sent.keys() : [deliveryTag]) {
      if (tag > deliveryTag) break;
      const sent = this.#sent.get(tag);
      this.#sent.delete(tag);
      if (name === 'basic.nack') sent?.passage.fail('the broker refused it');
      if (sent?.serviceTag !== undefined) this.#confirm(name, sent.serviceTag);
    }
  }

  /** @param complaint The broker's, if it closed the channel; it then ignores the bad publish and all after it. */
  closed(complaint = ''): void {
    this.#isOpen = false;
    const sent = [...this.#sent.values()];
    const bad = sent.findIndex(({ exchange }) => complaint.includes(`exchange '${exchange}'`));
    if (bad >= 0) for (const { passage } of sent.slice(bad)) passage.fail(`the broker said ${complaint}`);
    this.#sent.clear();
  }

  #report(method: Method, { properties, body }: Content): void {
    const serviceTag = ++this.#serviceCount;
    const isInTransaction = this.#uncommitted !== undefined;
    let isCommitted = false;
    const sender = (tag?: number) => (event: AmqpEvent, passage: Passage) => {
      if (!this.#isOpen || isCommitted) return false;
      this.#sent.set(++this.#brokerCount, { exchange: event.exchange, passage, serviceTag: tag });
      if (!this.#isConfirming) this.#sent.delete(this.#brokerCount - REMEMBERED);
      // The service must not have a copy of ours returned to it as unroutable.
      const changed = { ...method, routingKey: event.topic, flags: tag === undefined ? 0 : method.flags };
      this.ends.toBroker({ method: changed, content: { properties, body: event.payload } });
      return true;
    };
    const event = amqpEvent(method.exchange, method.routingKey, body, readProperties(properties));
    const withhold = (): void => this.#confirm('basic.ack', serviceTag);
    this.ends.host.published(this.ends.party, event, {
      pass: sender(serviceTag),
      inject: sender(),
      withhold,
    });
    isCommitted = isInTransaction;
  }

  #confirm(name: Method['name'], deliveryTag: number): void {
    if (this.#isConfirming) this.ends.toService({ method: newMethod(name, { deliveryTag }) });
  }
}
