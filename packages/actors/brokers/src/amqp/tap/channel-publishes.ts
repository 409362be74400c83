import type { Passage } from '../../broker-event';
import { amqpEvent, type AmqpEvent } from '../amqp-event';
import { readProperties } from '../wire/properties';
import { DIRECT_REPLY } from './channel-deliveries';
import type { ChannelEnds } from './channel-ends';
import type { Command, Content } from '../wire/frames';
import { hasFlag, newMethod, type Method } from '../wire/methods';

/** How many publishes without confirms are remembered, in case the broker closes the channel over one. */
const REMEMBERED = 1000;

interface Sent {
  readonly event: AmqpEvent;
  readonly passage: Passage;
  /** The number by which the service awaits its confirm; undefined for one of ours. */
  readonly serviceTag: number | undefined;
}

/** How a `channel.close` ends that blames a `basic.publish`. */
const PUBLISH_IDS = Buffer.of(0, 60, 0, 40);

/** The broker says what was wrong with a publish, but not which it was. */
function isBlamed({ exchange, topic, payload, answerAt, properties }: AmqpEvent, complaint: string): boolean {
  const { replyTo, userId, expiration } = properties;
  if (complaint.includes('fast reply consumer')) return replyTo === DIRECT_REPLY && answerAt === undefined;
  if (complaint.includes('user_id')) return complaint.includes(`set to '${String(userId)}'`);
  if (complaint.includes('expiration')) return complaint.includes(`'${String(expiration)}'`);
  if (complaint.includes('message size')) return complaint.includes(`size ${payload.length} `);
  if (complaint.includes('access to topic')) return complaint.includes(`'${topic}'`);
  return complaint.includes(`exchange '${exchange || 'amq.default'}'`);
}

/** The publishes on one channel. Confirms are renumbered, since the broker may get more or fewer than were sent. */
export class ChannelPublishes {
  #isConfirming = false;
  #isOpen = true;
  #serviceCount = 0;
  #brokerCount = 0;
  /** Until a fault has struck, the broker's confirms go on as they are. */
  #isRenumbered = false;
  readonly #sent = new Map<number, Sent>();
  /** In a transaction, what has been published but not committed. */
  #uncommitted: (() => void)[] | undefined;

  constructor(private readonly ends: ChannelEnds) {}

  /** Follows `confirm.select` and the `tx` methods, before they go on. */
  changeMode({ name }: Method): void {
    if (name === 'confirm.select' && !this.#isConfirming) {
      this.#isConfirming = true;
      this.#serviceCount = this.#brokerCount = 0;
      this.#isRenumbered = false;
      this.#sent.clear();
    }
    if (name === 'tx.select') this.#uncommitted ??= [];
    const batch = name === 'tx.commit' || name === 'tx.rollback' ? this.#uncommitted?.splice(0) : [];
    if (name === 'tx.commit') for (const report of batch ?? []) report();
  }

  /** @param replyAddress Our name for the channel's direct reply-to, if it uses that. */
  published(command: Command, { properties, body }: Content, replyAddress: string | undefined): void {
    const { host, party, topology } = this.ends;
    const { exchange, routingKey } = command.method;
    const read = amqpEvent(exchange, routingKey, body, readProperties(properties));
    const event = read.properties.replyTo === DIRECT_REPLY ? { ...read, answerAt: replyAddress } : read;
    if (this.#uncommitted === undefined) return this.#report(command, properties, event);
    // The broker checks and routes it now, though nobody gets it before the commit.
    const routed = { ...event, routed: { topic: routingKey, inboxes: topology.route(event) } };
    this.#uncommitted.push(() => host.publishedAlready(party, routed));
    this.ends.toBroker(command);
  }

  /** Takes the broker's `basic.ack` or `basic.nack`. */
  confirmed(command: Command): void {
    const { method } = command;
    if (!this.#isRenumbered) this.ends.toService(command);
    const { name, deliveryTag } = method;
    for (const tag of hasFlag(method, 'multiple') ? this.#sent.keys() : [deliveryTag]) {
      if (tag > deliveryTag) break;
      const sent = this.#sent.get(tag);
      this.#sent.delete(tag);
      if (name === 'basic.nack') sent?.passage.fail('the broker refused it');
      if (this.#isRenumbered && sent?.serviceTag !== undefined) this.#confirm(name, sent.serviceTag);
    }
  }

  /** @param closing The broker's, if it closed the channel; it then ignores the bad publish and all after it. */
  closed(closing?: Method): void {
    this.#isOpen = false;
    const sent = [...this.#sent.values()];
    this.#sent.clear();
    if (!closing?.rest.equals(PUBLISH_IDS)) return;
    // With nothing to go by, it is the last, and -1 says just that.
    const bad = sent.findIndex(({ event }) => isBlamed(event, closing.text));
    for (const { passage } of sent.slice(bad)) passage.fail(`the broker said ${closing.text}`);
  }

  #report(command: Command, properties: Buffer, event: AmqpEvent): void {
    const { method } = command;
    const serviceTag = ++this.#serviceCount;
    const sender = (tag?: number) => (sent: AmqpEvent, passage: Passage) => {
      if (!this.#isOpen) return false;
      this.#sent.set(++this.#brokerCount, { event: sent, passage, serviceTag: tag });
      if (!this.#isConfirming) this.#sent.delete(this.#brokerCount - REMEMBERED);
      this.#isRenumbered ||= tag !== this.#brokerCount;
      // Neither a copy of ours nor what a mock has taken must come back to the service as unroutable.
      const flags = tag === undefined || passage.hasReachedMock ? 0 : method.flags;
      const isAsItCame = sent === event && tag !== undefined && flags === method.flags;
      this.ends.toBroker(
        isAsItCame
          ? command
          : {
              method: { ...method, routingKey: sent.topic, flags },
              content: { properties, body: sent.payload },
            },
      );
      return true;
    };
    const withhold = (): void => {
      this.#isRenumbered = true;
      this.#confirm('basic.ack', serviceTag);
    };
    this.ends.host.published(this.ends.party, event, {
      pass: sender(serviceTag),
      inject: sender(),
      withhold,
    });
  }

  #confirm(name: Method['name'], deliveryTag: number): void {
    if (this.#isConfirming) this.ends.toService({ method: newMethod(name, { deliveryTag }) });
  }
}
