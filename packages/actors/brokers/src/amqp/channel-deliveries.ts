import type { Receipt } from '../adapter';
import { amqpEvent, readProperties, type AmqpEvent } from './amqp-event';
import type { ChannelEnds } from './channel-ends';
import type { Content } from './frames';
import { hasFlag, newMethod, type Method } from './methods';
import type { Queue } from './topology';

const REQUEUE = 1;

interface Consumer {
  readonly queue: Queue;
  readonly needsAck: boolean;
}

interface Unanswered {
  /** Undefined for a copy of ours. */
  readonly brokerTag: number | undefined;
  readonly receipt: Receipt;
}

/** The deliveries on one channel. They are renumbered, since the service may get more or fewer than were sent. */
export class ChannelDeliveries {
  readonly #consumers = new Map<string, Consumer>();
  readonly #unanswered = new Map<number, Unanswered>();
  #serviceCount = 0;
  #isOpen = true;

  constructor(private readonly ends: ChannelEnds) {}

  consume(request: Method, consumerTag: string): void {
    const consumer = this.#consumerOf(request);
    this.#consumers.set(consumerTag, consumer);
    this.ends.topology.changeConsumers(consumer.queue, this.ends.party, 1);
  }

  cancel(consumerTag: string): void {
    const consumer = this.#consumers.get(consumerTag);
    this.#consumers.delete(consumerTag);
    if (consumer) this.ends.topology.changeConsumers(consumer.queue, this.ends.party, -1);
  }

  delivered(method: Method, content: Content): void {
    const consumer = this.#consumers.get(method.consumerTag);
    if (consumer) this.#report(method, content, consumer);
  }

  /** @param askAgain Repeats the `basic.get`, whose caller still waits if the event is withheld. */
  fetched(request: Method, method: Method, content: Content, askAgain: () => void): void {
    const consumer = this.#consumerOf(request);
    const { inbox } = consumer.queue;
    if (!inbox.isAttended) inbox.consumers = [this.ends.party];
    this.#report(method, content, consumer, askAgain);
  }

  /** Takes the service's `basic.ack`, `basic.nack` or `basic.reject`. */
  answered(method: Method): void {
    const { name, deliveryTag } = method;
    const isMultiple = hasFlag(method, 'multiple');
    const isRequeued = hasFlag(method, 'requeue');
    if (!this.#unanswered.has(deliveryTag) && !(isMultiple && deliveryTag === 0)) {
      // The broker must still refuse it, and not take it for another delivery.
      return this.ends.toBroker({ method: { ...method, deliveryTag: Number.MAX_SAFE_INTEGER } });
    }
    for (const tag of isMultiple ? this.#unanswered.keys() : [deliveryTag]) {
      const unanswered = this.#unanswered.get(tag);
      if (unanswered === undefined || (tag > deliveryTag && deliveryTag !== 0)) break;
      const { brokerTag, receipt } = unanswered;
      this.#unanswered.delete(tag);
      if (name === 'basic.ack') this.#tell('basic.ack', brokerTag);
      else this.#tell('basic.reject', brokerTag, isRequeued ? REQUEUE : 0);
      receipt(name === 'basic.ack' ? 'acknowledged' : 'rejected', isRequeued && brokerTag !== undefined);
    }
  }

  /** The broker takes back all that is unanswered. */
  requeueAll(outcome: 'rejected' | 'failed'): void {
    for (const { brokerTag, receipt } of this.#unanswered.values()) receipt(outcome, brokerTag !== undefined);
    this.#unanswered.clear();
  }

  closed(): void {
    this.#isOpen = false;
    this.requeueAll('failed');
    for (const consumerTag of this.#consumers.keys()) this.cancel(consumerTag);
  }

  #consumerOf(request: Method): Consumer {
    return { queue: this.ends.topology.queue(request.queue), needsAck: !hasFlag(request, 'noAck') };
  }

  #report(method: Method, { properties, body }: Content, consumer: Consumer, askAgain?: () => void): void {
    const brokerTag = consumer.needsAck ? method.deliveryTag : undefined;
    const sender = (tag: number | undefined) => (event: AmqpEvent, receipt: Receipt) => {
      if (!this.#isOpen) return false;
      if (!askAgain && this.#consumers.get(method.consumerTag) !== consumer) {
        this.#tell('basic.reject', tag, REQUEUE);
        return false;
      }
      const deliveryTag = ++this.#serviceCount;
      this.ends.toService({
        method: { ...method, deliveryTag },
        content: { properties, body: event.payload },
      });
      if (consumer.needsAck) this.#unanswered.set(deliveryTag, { brokerTag: tag, receipt });
      else receipt('delivered');
      return true;
    };
    const withhold = (): void => {
      if (!this.#isOpen) return;
      this.#tell('basic.ack', brokerTag);
      askAgain?.();
    };
    const arrival = {
      event: amqpEvent(method.exchange, method.routingKey, body, readProperties(properties)),
      receiver: this.ends.party,
      inboxes: [consumer.queue.inbox],
      isReplay: hasFlag(method, 'redelivered'),
    };
    const inject = askAgain ? () => false : sender(undefined);
    this.ends.host.delivered(arrival, { pass: sender(brokerTag), inject, withhold });
  }

  #tell(name: 'basic.ack' | 'basic.reject', deliveryTag: number | undefined, flags = 0): void {
    if (deliveryTag !== undefined) this.ends.toBroker({ method: newMethod(name, { deliveryTag, flags }) });
  }
}
