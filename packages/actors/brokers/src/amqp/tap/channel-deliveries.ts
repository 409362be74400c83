import { randomUUID } from 'node:crypto';
import type { PlainObject } from '@rehearsal/support';
import type { Receipt } from '../../adapter';
import type { Inbox } from '../../recording/inbox';
import { refuseWaitingEvents } from '../../turns/waiting-events';
import { amqpEvent, type AmqpEvent } from '../amqp-event';
import type { Queue } from '../model/queue';
import { readTable } from '../wire/field-table';
import type { Command, Content } from '../wire/frames';
import { hasFlag, newMethod, type Method } from '../wire/methods';
import { propertyBytes, readProperties, withoutHeader, withZero } from '../wire/properties';
import type { ChannelAnswers } from './channel-answers';
import type { ChannelEnds } from './channel-ends';

/** RabbitMQ's pseudo-queue for the answers to one channel's requests. */
export const DIRECT_REPLY = 'amq.rabbitmq.reply-to';

interface Consumer {
  readonly queue: Queue;
  readonly inbox: Inbox;
  readonly needsAck: boolean;
  isCancelled?: boolean;
}

const DELIVERY_COUNT = 'x-delivery-count';

/**
 * The properties without the count that our look has added.
 * @param seen The headers that we saw. RabbitMQ 3 gives a fetched message a count even the first time.
 */
function asFirstDelivery(properties: Buffer, seen: PlainObject | undefined, isFetched: boolean): Buffer {
  const hasCount = isFetched && seen !== undefined && DELIVERY_COUNT in seen;
  return hasCount
    ? withZero(properties, DELIVERY_COUNT)
    : withoutHeader(properties, DELIVERY_COUNT, seen !== undefined);
}

/** The deliveries on one channel. They are renumbered if a fault gives the service more or fewer than were sent. */
export class ChannelDeliveries {
  /** Our name for the channel's direct reply-to. The broker tells its own only to those who get a request. */
  replyAddress: string | undefined;
  readonly #consumers = new Map<string, Consumer>();
  #serviceCount = 0;
  #isOpen = true;

  constructor(
    private readonly ends: ChannelEnds,
    private readonly answers: ChannelAnswers,
  ) {}

  consume(request: Method, consumerTag: string): void {
    const { topology, party } = this.ends;
    const queue =
      request.queue === DIRECT_REPLY ? this.#replyQueue(consumerTag) : topology.queue(request.queue);
    queue.isStream ||= 'x-stream-offset' in readTable(request.table);
    const inbox = queue.openInbox();
    this.#consumers.set(consumerTag, { queue, inbox, needsAck: !hasFlag(request, 'noAck') });
    topology.changeConsumers(queue, inbox, party, 1);
  }

  /** What the broker had sent before it heard of this may still come. */
  cancel(consumerTag: string): void {
    const consumer = this.#consumers.get(consumerTag);
    if (consumer === undefined || consumer.isCancelled) return;
    consumer.isCancelled = true;
    if (consumer.queue.name === this.replyAddress) this.replyAddress = undefined;
    this.ends.topology.changeConsumers(consumer.queue, consumer.inbox, this.ends.party, -1);
  }

  delivered(command: Command, content: Content): void {
    const consumer = this.#consumers.get(command.method.consumerTag);
    if (consumer) this.#report(command, content, consumer);
    else this.ends.toService(command);
  }

  /** @param askAgain Repeats the `basic.get`, whose caller still waits if the event is withheld. */
  fetched(request: Method, command: Command, content: Content, askAgain: () => void): void {
    const queue = this.ends.topology.queue(request.queue);
    const { inbox } = queue;
    if (!inbox.isAttended) inbox.consumers = [this.ends.party];
    this.#report(command, content, { queue, inbox, needsAck: !hasFlag(request, 'noAck') }, askAgain);
  }

  closed(): void {
    this.#isOpen = false;
    this.answers.rollBack();
    this.answers.requeueAll('failed');
    for (const consumerTag of this.#consumers.keys()) this.cancel(consumerTag);
  }

  #replyQueue(consumerTag: string): Queue {
    const routingKey = (this.replyAddress = `${DIRECT_REPLY}.${randomUUID()}`);
    const queue = this.ends.topology.queue(routingKey);
    queue.isAutoDelete = true;
    queue.deliver = ({ properties, payload }) => {
      const content = { properties: propertyBytes(properties), body: payload };
      this.answers.isRenumbered = true;
      this.delivered({ method: newMethod('basic.deliver', { consumerTag, routingKey }), content }, content);
    };
    return queue;
  }

  #report(command: Command, content: Content, consumer: Consumer, askAgain?: () => void): void {
    const { answers, ends } = this;
    const { queue, inbox, needsAck, isCancelled: wasCancelled } = consumer;
    const foreign = ends.estate?.foreign.get(queue.name);
    const event = amqpEvent(
      command.method.exchange,
      command.method.routingKey,
      content.body,
      readProperties(content.properties),
    );
    const look = foreign?.takeLook(event);
    const isLookedAt = look?.wasRedelivered === false;
    const method = isLookedAt ? { ...command.method, flags: 0 } : command.method;
    const isRedelivered = hasFlag(method, 'redelivered');
    const properties = isLookedAt
      ? asFirstDelivery(content.properties, look.headers, askAgain !== undefined)
      : content.properties;
    const brokerTag = needsAck ? method.deliveryTag : undefined;
    let isDecided = false;
    const sender = (isCopy: boolean) => (sent: AmqpEvent, receipt: Receipt) => {
      const tag = isCopy ? undefined : brokerTag;
      if (!this.#isOpen) return false;
      if (consumer.isCancelled && !wasCancelled) {
        answers.answerInstead(tag, false);
        return false;
      }
      // RabbitMQ 3 does not use up a tag for a direct reply, so we count only once we must.
      answers.isRenumbered ||= isCopy;
      const deliveryTag = (this.#serviceCount = answers.isRenumbered
        ? this.#serviceCount + 1
        : method.deliveryTag);
      const isAsItCame = sent === event && deliveryTag === method.deliveryTag && !isLookedAt;
      isDecided = true;
      ends.toService(
        isAsItCame
          ? command
          : { method: { ...method, deliveryTag }, content: { properties, body: sent.payload } },
      );
      if (needsAck) answers.await(deliveryTag, tag, receipt);
      else receipt('delivered');
      return true;
    };
    const withhold = (): void => {
      if (!this.#isOpen) return;
      answers.answerInstead(brokerTag, true);
      askAgain?.();
    };
    const verdict = needsAck ? foreign?.judge(event, isRedelivered) : undefined;
    if (verdict === 'stop') return ends.refuse(refuseWaitingEvents(`The queue "${queue.name}"`));
    const offset = queue.isStream ? Number(event.headers['x-stream-offset']) : NaN;
    if (verdict === 'remove' || offset < queue.firstOffset) return withhold();
    const isReplay = isRedelivered || queue.isStream;
    // A reset has emptied the queue, so only another client can have put the like of an old event there.
    const isShared = ends.settings.hasOutsiders || foreign?.past === 'clean';
    const mayBeOld = isReplay || event.deaths !== undefined || !isShared;
    const arrival = { event, receiver: ends.party, inboxes: [inbox], isReplay, mayBeOld };
    const inject = askAgain ? () => false : sender(true);
    ends.host.delivered(arrival, { pass: sender(false), inject, withhold });
    // An answer to all deliveries so far must not take in one that is held.
    answers.isRenumbered ||= !isDecided;
  }
}
