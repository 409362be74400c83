import { ChannelAnswers } from './channel-answers';
import { ChannelDeliveries } from './channel-deliveries';
import type { ChannelEnds } from './channel-ends';
import { ChannelPublishes } from './channel-publishes';
import type { Command } from '../wire/frames';
import { hasFlag, type Method } from '../wire/methods';

/** The requests that change the topology or fetch from it, and their replies, which come in the same order. */
const REQUEST = /^(exchange\.|queue\.|basic\.(consume|cancel|get)$)/;
const REPLY = /^(exchange\.|queue\.|basic\.(consume|cancel|get)).*-(ok|empty)$/;

const IMPLIES_QUEUE = /^(queue\.(bind|unbind|purge|delete)|basic\.(consume|get))$/;

/** Follows one channel of a service's connection. */
export class AmqpChannel {
  readonly #ends: ChannelEnds;
  readonly #publishes: ChannelPublishes;
  readonly #deliveries: ChannelDeliveries;
  readonly #answers: ChannelAnswers;
  readonly #requests: Method[] = [];
  /** What an empty queue name stands for. */
  #latestQueue = '';
  #isOpen = true;

  constructor(ends: ChannelEnds) {
    this.#ends = ends;
    this.#publishes = new ChannelPublishes(ends);
    this.#answers = new ChannelAnswers(ends);
    this.#deliveries = new ChannelDeliveries(ends, this.#answers);
  }

  fromService(command: Command): void {
    const { method, content } = command;
    const { name } = method;
    if (!this.#isOpen) return this.#ends.toBroker(command);
    if (content) return this.#publishes.published(command, content, this.#deliveries.replyAddress);
    if (name === 'basic.ack' || name === 'basic.nack' || name === 'basic.reject') {
      return this.#answers.answered(command);
    }
    this.#publishes.changeMode(method);
    if (name === 'basic.recover-async') this.#answers.requeueAll('rejected');
    if (name === 'channel.close') this.closed();
    if (hasFlag(method, 'noWait')) this.#carriedOut(method, method);
    else if (REQUEST.test(name)) this.#requests.push(method);
    this.#ends.toBroker(command);
    this.#answers.changeMode(method);
  }

  fromBroker(command: Command): void {
    const { method, content } = command;
    const { name } = method;
    if (name === 'basic.ack' || name === 'basic.nack') return this.#publishes.confirmed(command);
    if (name === 'basic.deliver' && content) return this.#deliveries.delivered(command, content);
    if (name === 'basic.cancel') this.#deliveries.cancel(method.consumerTag);
    if (name === 'basic.recover-ok') this.#answers.requeueAll('rejected');
    if (name === 'channel.close') this.closed(method);
    const request = this.#isOpen && REPLY.test(name) ? this.#requests.shift() : undefined;
    if (request && content) {
      const askAgain = (): void => this.fromService({ method: request });
      return this.#deliveries.fetched(this.withQueue(request), command, content, askAgain);
    }
    if (request) this.#carriedOut(request, method);
    this.#ends.toService(command);
  }

  /** @param complaint The broker's `channel.close`, if it sent one. */
  closed(complaint?: Method): void {
    this.#isOpen = false;
    this.#publishes.closed(complaint);
    this.#deliveries.closed();
    if (complaint) for (const { inbox } of this.#ends.topology.queues.values()) inbox.doubt();
  }

  #carriedOut(request: Method, reply: Method): void {
    if (request.name === 'queue.declare') this.#latestQueue = reply.queue;
    const isNew = request.name === 'queue.declare' && request.queue === '' && !hasFlag(request, 'passive');
    if (isNew && !hasFlag(request, 'exclusive')) this.#ends.estate?.noteMade(reply.queue);
    const method =
      request.name === 'queue.declare' ? { ...request, queue: reply.queue } : this.withQueue(request);
    if (method.name === 'basic.consume') this.#deliveries.consume(method, reply.consumerTag);
    else if (method.name === 'basic.cancel') this.#deliveries.cancel(method.consumerTag);
    else this.#ends.topology.apply(method, this.#ends.connection);
    if (/^(queue\.(declare|delete)|basic\.consume)$/.test(method.name)) this.#ends.queuesChanged();
  }

  /** With the name of the queue that an empty one stands for. */
  withQueue(method: Method): Method {
    const isImplied = method.queue === '' && IMPLIES_QUEUE.test(method.name);
    return isImplied ? { ...method, queue: this.#latestQueue } : method;
  }
}
