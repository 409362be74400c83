import type { Socket } from 'node:net';
import { connect, type Channel, type ChannelModel, type ConfirmChannel, type Message } from 'amqplib';
import { payloadOf } from '../payload';
import {
  CHANNELS,
  SERVER_NAMED,
  type Action,
  type Client,
  type Mode,
  type Notice,
  type Publish,
} from './program';

/** amqplib has no methods for transactions. These are the ids of the requests, and each answer's is one more. */
const TX = { select: 0x5a000a, commit: 0x5a0014, rollback: 0x5a001e };

function tx(channel: Channel, method: keyof typeof TX): Promise<unknown> {
  const { rpc } = channel as unknown as { rpc(id: number, fields: object, answer: number): Promise<unknown> };
  return rpc.call(channel, TX[method], {}, TX[method] + 1);
}

export function describeMessage({ fields, properties, content }: Message): object {
  return { fields, properties, body: content.toString('base64') };
}

function send(channel: Channel, mode: Mode, message: Publish): Promise<string> | string {
  const properties = JSON.parse(JSON.stringify(message.properties), (_, value) =>
    value?.['!'] === 'bytes' ? Buffer.from(value.value, 'hex') : value,
  );
  const args = [
    message.exchange,
    message.key,
    payloadOf(message),
    { ...properties, mandatory: message.mandatory },
  ] as const;
  if (mode !== 'confirm') return (channel.publish(...args), 'sent');
  return new Promise((resolve) =>
    (channel as ConfirmChannel).publish(...args, (error?: Error) => resolve(error?.message ?? 'confirmed')),
  );
}

export class AmqplibClient implements Client {
  #urls: Record<string, string> = {};
  readonly #connections = new Map<string, ChannelModel>();
  readonly #channels = new Map<string, { channel: Channel; mode: Mode; isClosed: boolean }>();
  #notices: Notice[] = [];

  async connect(urls: Record<string, string>): Promise<void> {
    this.#urls = urls;
    this.#notices = [];
    this.#channels.clear();
    for (const role of Object.keys(urls)) await this.#dial(role);
  }

  async perform(action: Action): Promise<unknown> {
    const refusal = (error: Error): string => error.message;
    const result = await this.#do(action).catch(refusal);
    const state = this.#channels.get(action.on)!;
    if (!state.isClosed) await state.channel.checkExchange('amq.direct').catch(refusal);
    if (state.isClosed) await this.#open(action.on, state.mode);
    return result;
  }

  async notices(): Promise<Notice[]> {
    return this.#notices.splice(0);
  }

  async disconnect(): Promise<void> {
    for (const connection of this.#connections.values()) await connection.close().catch(() => {});
    this.#connections.clear();
  }

  async #dial(role: string): Promise<void> {
    const connection = await connect(this.#urls[role]!, { noDelay: true });
    connection.on('error', ({ message }: Error) => {
      if (this.#connections.get(role) === connection)
        this.#notices.push({ on: role, kind: 'error', message });
    });
    this.#connections.set(role, connection);
    for (const name of CHANNELS)
      if (name[0] === role) await this.#open(name, this.#channels.get(name)?.mode ?? 'plain');
  }

  async #open(on: string, mode: Mode): Promise<void> {
    const connection = this.#connections.get(on[0]!)!;
    const channel = await (mode === 'confirm'
      ? connection.createConfirmChannel()
      : connection.createChannel());
    const state = { channel, mode, isClosed: false };
    channel.on('close', () => (state.isClosed = true));
    channel.on('error', (error: Error) =>
      this.#notices.push({ on, kind: 'error', ...error, message: error.message }),
    );
    channel.on('return', (message: Message) =>
      this.#notices.push({ on, kind: 'return', ...describeMessage(message) }),
    );
    if (mode === 'tx') await tx(channel, 'select');
    this.#channels.set(on, state);
  }

  async #reconnect(role: string, abruptly: boolean): Promise<void> {
    const connection = this.#connections.get(role)!;
    this.#connections.delete(role);
    // With an error, amqplib notices and stops its heartbeat.
    if (abruptly)
      (connection.connection as unknown as { stream: Socket }).stream.destroy(new Error('Crashed.'));
    else await connection.close();
    await this.#dial(role);
  }

  async #do(action: Action): Promise<unknown> {
    const { on } = action;
    const { channel, mode } = this.#channels.get(on)!;
    const tagged = (deliveryTag: number): Message => ({ fields: { deliveryTag } }) as Message;
    switch (action.do) {
      case 'exchange':
        return channel.assertExchange(action.name, action.type, { arguments: action.args });
      case 'queue': {
        const { queue, exclusive = false, args } = action;
        const options = { exclusive, durable: !exclusive, arguments: args };
        return channel.assertQueue(queue.startsWith(SERVER_NAMED) ? '' : queue, options);
      }
      case 'bind':
      case 'unbind': {
        const method = `${action.do}${action.toExchange ? 'Exchange' : 'Queue'}` as const;
        return channel[method](action.target, action.source, action.key, action.args);
      }
      case 'inspect':
        return channel.checkQueue(action.queue);
      case 'purge':
        return channel.purgeQueue(action.queue);
      case 'delete':
        return channel.deleteQueue(action.queue);
      case 'publish':
        return Promise.all(action.messages.map((message) => send(channel, mode, message)));
      case 'get': {
        const message = await channel.get(action.queue, { noAck: action.noAck });
        return message && describeMessage(message);
      }
      case 'consume': {
        const note = (message: Message | null): unknown =>
          this.#notices.push(
            message ? { on, kind: 'delivery', ...describeMessage(message) } : { on, kind: 'cancelled' },
          );
        await channel.prefetch(action.prefetch);
        const { consumer: consumerTag, noAck, args } = action;
        return channel.consume(action.queue, note, { consumerTag, noAck, arguments: args });
      }
      case 'cancel':
        return channel.cancel(action.consumer);
      case 'ack':
        return channel.ack(tagged(action.tag), action.multiple);
      case 'nack':
        return channel.nack(tagged(action.tag), action.multiple, action.requeue);
      case 'reject':
        return channel.reject(tagged(action.tag), action.requeue);
      case 'recover':
        return channel.recover();
      case 'commit':
      case 'rollback':
        return tx(channel, action.do);
      case 'reopen':
        await channel.close();
        return this.#open(on, action.mode);
      case 'reconnect':
        return this.#reconnect(on[0]!, action.abruptly);
    }
  }
}
