import { ChannelDeliveries } from './channel-deliveries';
import type { ChannelEnds } from './channel-ends';
import { ChannelPublishes } from './channel-publishes';
import { DirectReply } from './direct-reply';
import type { Command } from './frames';
import { hasFlag, type Method } from './methods';

/** The requests that change the topology or fetch from it, and their replies, which come in the same order. */
const REQUEST = /^(exchange\.|queue\.|basic\.(consume|cancel|get)$)/;
const REPLY = /-(ok|empty)$/;

/** Follows one channel of a service's connection. */
export class AmqpChannel {
  readonly #ends: ChannelEnds;
  readonly #publishes: ChannelPublishes;
  readonly #deliveries: ChannelDeliveries;
  readonly #directReply = new DirectReply();
  readonly #requests: Method[] = [];
  /** What an empty queue name stands for. */
  #latestQueue = '';
  #isOpen = true;

  constructor(ends: ChannelEnds) {
    this.#ends = ends;
    this.#publishes = new ChannelPublishes(ends);
    this.#deliveries = new ChannelDeliveries(ends);
  }

  fromService(command: Command): void {
    for (const translated of this.#directReply.translate(command)) this.#follow(translated);
  }

  #follow(command: Command): void {
    const { method, content } = command;
    const { name } = method;
    if (!this.#isOpen) return this.#ends.toBroker(command);
    if (content) return this.#publishes.published(method, content);
    if (name === 'basic.ack' || name === 'basic.nack' || name === 'basic.reject') {
      return this.#deliveries.answered(method);
    }
    this.#publishes.changeMode(method);
    if (name === 'basic.recover') this.#deliveries.requeueAll('rejected');
    if (name === 'channel.close') this.closed();
    if (hasFlag(method, 'noWait')) this.#carriedOut(method, method);
    else if (REQUEST.test(name)) this.#requests.push(method);
    this.#ends.toBroker(command);
  }

  fromBroker(command: Command): void {
    const { method, content } = command;
    const { name } = method;
    if (name === 'basic.ack' || name === 'basic.nack') return this.#publishes.confirmed(method);
    if (name === 'basic.deliver' && content) return this.#deliveries.delivered(method, content);
    if (name === 'basic.cancel') this.#deliveries.cancel(method.consumerTag);
    if (name === 'channel.close') this.closed(method.text);
    const request = this.#isOpen && REPLY.test(name) ? this.#requests.shift() : undefined;
    if (request && content) {
      const askAgain = (): void => this.fromService({ method: request });
      return this.#deliveries.fetched(this.#withQueue(request), method, content, askAgain);
    }
    if (request) this.#carriedOut(request, method);
    this.#ends.toService(command);
  }

  closed(complaint?: string): void {
    this.#isOpen = false;
    this.#publishes.closed(complaint);
    this.#deliveries.closed();
    if (complaint) for (const { inbox } of this.#ends.topology.queues.values()) inbox.doubt();
  }

  #carriedOut(request: Method, reply: Method): void {
    if (request.name === 'queue.declare') this.#latestQueue = reply.queue;
    const method = this.#withQueue(request);
    if (method.name === 'basic.consume') this.#deliveries.consume(method, reply.consumerTag);
    else if (method.name === 'basic.cancel') this.#deliveries.cancel(method.consumerTag);
    else this.#ends.topology.apply(method, this.#ends.connection);
  }

  #withQueue(method: Method): Method {
    const isImplied = method.queue === '' && !method.name.startsWith('exchange.');
    return isImplied ? { ...method, queue: this.#latestQueue } : method;
  }
}
