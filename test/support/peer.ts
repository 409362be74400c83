import { EventEmitter, once } from 'node:events';
import { connect as connectAmqp } from 'amqplib';
import { connect as connectMqtt } from 'mqtt';

interface Transport {
  publish(topic: string, payload: Buffer): Promise<unknown>;
  subscribe(filter: string): Promise<unknown>;
  close(): Promise<unknown>;
}

/** Emits `event` with a topic and a payload, and `close`. */
type Signals = EventEmitter;

async function mqttTransport(url: string, name: string, signals: Signals): Promise<Transport> {
  const client = connectMqtt(url, { clientId: name, clean: false, reconnectPeriod: 0 });
  client.on('message', (topic, payload) => signals.emit('event', topic, payload));
  client.on('close', () => signals.emit('close'));
  await new Promise((resolve, reject) => {
    client.on('connect', resolve).on('error', reject);
    client.on('close', () => reject(new Error('The connection was closed.')));
  });
  return {
    publish: (topic, payload) => client.publishAsync(topic, payload, { qos: 1 }),
    subscribe: (filter) => client.subscribeAsync(filter, { qos: 1 }),
    close: () => client.endAsync(!client.connected),
  };
}

async function amqpTransport(url: string, name: string, signals: Signals): Promise<Transport> {
  const connection = await connectAmqp(url, { noDelay: true });
  connection.on('error', () => {}).on('close', () => signals.emit('close'));
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue(name, { durable: false });
  await channel.consume(name, (message) => {
    if (message === null) return;
    signals.emit('event', message.fields.routingKey, message.content);
    channel.ack(message);
  });
  return {
    publish: (topic, payload) =>
      new Promise<void>((resolve, reject) => {
        channel.publish('amq.topic', topic, payload, {}, (error: Error) =>
          error ? reject(error) : resolve(),
        );
      }),
    subscribe: (filter) => channel.bindQueue(name, 'amq.topic', filter),
    close: () =>
      channel
        .close()
        .then(() => connection.close())
        .catch(() => {}),
  };
}

/** A service's ordinary client, for either protocol. The broker keeps its events while it is away. */
export class Peer {
  readonly received: { readonly topic: string; readonly payload: Buffer }[] = [];
  readonly closed: Promise<unknown>;
  readonly #signals: Signals = new EventEmitter();
  #transport!: Transport;

  private constructor() {
    this.closed = once(this.#signals, 'close');
    this.#signals.on('event', (topic: string, payload: Buffer) => this.received.push({ topic, payload }));
  }

  static async connect(url: string, name: string, ...filters: string[]): Promise<Peer> {
    const peer = new Peer();
    peer.#transport = await (url.startsWith('amqp') ? amqpTransport : mqttTransport)(
      url,
      name,
      peer.#signals,
    );
    for (const filter of filters) await peer.#transport.subscribe(filter);
    return peer;
  }

  get texts(): string[] {
    return this.received.map(({ payload }) => payload.toString());
  }

  /** Resolves when the broker has confirmed it. */
  async publish(topic: string, payload: string | Buffer): Promise<void> {
    await this.#transport.publish(topic, Buffer.from(payload));
  }

  /** `listener` runs before the event is acknowledged. */
  onEvent(listener: (topic: string, payload: Buffer) => void): void {
    this.#signals.on('event', listener);
  }

  async untilReceived(count: number): Promise<void> {
    while (this.received.length < count) await once(this.#signals, 'event');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#transport.close();
  }
}
