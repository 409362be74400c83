import { TaskQueue } from '@rehearsal/support';
import type { Channel, ConsumeMessage } from 'amqplib';
import type { Party } from '../broker-event';
import { amqpEvent } from './amqp-event';
import type { Queue } from './model/queue';
import type { OwnConnection } from './own-connection';
import type { AmqpContext } from './tap/channel-ends';

interface StandIn {
  readonly queue: Queue;
  readonly party: Party;
  readonly channel: Channel;
}

/**
 * Consumes the queues that mocks have named as theirs, where those exist and no service reads them. The broker then
 * routes to a mock, and takes its acknowledgement or rejection, as it would for the real service.
 */
export class StandIns {
  readonly #active = new Map<string, StandIn>();
  readonly #changes = new TaskQueue();

  constructor(
    private readonly context: AmqpContext,
    private readonly connection: () => OwnConnection,
  ) {}

  /** Call it when the mocks, the queues or their consumers have changed. */
  review(): void {
    const { host, estate } = this.context;
    if (estate === undefined || (this.#active.size === 0 && host.mockedQueues().size === 0)) return;
    // The loss of the connection is reported by itself.
    host.holdUp(this.#changes.run(() => this.#catchUp(host.mockedQueues())).catch(() => undefined));
  }

  async leave(): Promise<void> {
    await this.#changes.run(() => this.#catchUp(new Map()));
  }

  /** Their connection is gone. */
  forget(): void {
    for (const { queue, party } of this.#active.values())
      this.context.topology.changeConsumers(queue, queue.inbox, party, -1);
    this.#active.clear();
  }

  async #catchUp(wanted: ReadonlyMap<string, Party>): Promise<void> {
    const { estate, topology } = this.context;
    for (const [name, { queue, party, channel }] of this.#active) {
      if (wanted.get(name)?.role === party.role && this.#isFree(name) === queue) continue;
      this.#active.delete(name);
      topology.changeConsumers(queue, queue.inbox, party, -1);
      await channel.close().catch(() => undefined);
    }
    for (const [name, party] of wanted) {
      if (this.#active.has(name) || !(await estate?.mayStandInAt(name))) continue;
      const queue = this.#isFree(name);
      if (queue === undefined) continue;
      const standIn = { queue, party, channel: await this.connection().channel() };
      this.#active.set(name, standIn);
      topology.changeConsumers(queue, queue.inbox, party, 1);
      await standIn.channel.consume(name, (message) => message && void this.#take(standIn, message));
    }
  }

  #isFree(name: string): Queue | undefined {
    const queue = this.context.topology.queues.get(name);
    // Our leaving would delete a queue that goes with its last consumer.
    if (queue === undefined || queue.owner || queue.isStream || queue.isAutoDelete) return undefined;
    return queue.inbox.consumers.every(({ mocked }) => mocked) ? queue : undefined;
  }

  async #take({ queue, party, channel }: StandIn, message: ConsumeMessage): Promise<void> {
    const { fields, content, properties } = message;
    const event = amqpEvent(fields.exchange, fields.routingKey, content, { ...properties });
    const arrival = {
      event,
      receiver: party,
      inboxes: [queue.inbox],
      isReplay: fields.redelivered,
      mayBeOld: true,
    };
    const isTaken = await this.context.host.deliveredToMock(arrival, queue.name);
    if (isTaken === undefined || this.#active.get(queue.name)?.channel !== channel) return;
    try {
      if (isTaken) channel.ack(message);
      else channel.reject(message, false);
    } catch {
      // The broker has gone, and has taken the event back.
    }
  }
}
