import { clock, formatValue, loadOutsideSandbox, messageOf, UsageError } from '@rehearsal/support';
import type { Channel, ChannelModel, ConfirmChannel } from 'amqplib';
import type { Adapter, AdapterHost, AdapterSettings } from '../adapter';
import type { EventOptions, Party } from '../broker-event';
import type { Inbox } from '../recording/inbox';
import type { Link, Tap } from '../taps/link';
import { amqpEvent, type AmqpEvent } from './amqp-event';
import { AmqpTap, type AmqpContext } from './amqp-tap';
import { keyMatches } from './binding';
import { BUILT_IN_EXCHANGES, NameSpace } from './name-space';
import { Topology } from './topology';

function ignore(): void {}

export class AmqpAdapter implements Adapter<AmqpEvent> {
  readonly carriesHeaders = true;
  readonly matches = keyMatches;
  #context: AmqpContext;
  #connection: ChannelModel | undefined;
  #publisher: Promise<ConfirmChannel> | undefined;
  /** Why the broker last closed the channel that we publish on. */
  #complaint: string | undefined;
  #hangUp = new AbortController();

  constructor(host: AdapterHost<AmqpEvent>, settings: AdapterSettings) {
    const topology = new Topology(settings.hasOutsiders);
    this.#context = { host, settings, topology, names: new NameSpace(settings.prefix) };
  }

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    const { settings, names } = this.#context;
    this.#hangUp = new AbortController();
    const socketOptions = { ...settings.tls, noDelay: true, signal: this.#hangUp.signal };
    const connection = await loadOutsideSandbox<typeof import('amqplib')>('amqplib').connect(
      url.href,
      socketOptions,
    );
    this.#connection = connection;
    connection.on('error', ignore);
    connection.on('close', (cause: unknown) => this.#connection === connection && onLoss(cause));
    if (settings.prefix === '') return;
    await this.#withChannel(async (channel) => {
      for (const [name, type] of Object.entries(BUILT_IN_EXCHANGES)) {
        await channel.assertExchange(names.name(name), type, { durable: true });
      }
    });
  }

  tap(link: Link, party: Party): Tap {
    return new AmqpTap(link, party, this.#context);
  }

  compose(topic: string, payload: Buffer, options: EventOptions): AmqpEvent {
    const {
      exchange = this.#context.settings.exchange,
      headers,
      correlationId,
      replyTo,
      contentType,
    } = options;
    if (options.qos !== undefined || options.retain !== undefined) {
      throw new UsageError('"qos" and "retain" are for MQTT; this broker speaks AMQP.');
    }
    if (Buffer.byteLength(topic) > 255) {
      throw new UsageError(`A routing key has at most 255 bytes, unlike ${formatValue(topic)}.`);
    }
    return amqpEvent(exchange, topic, payload, { headers, correlationId, replyTo, contentType });
  }

  replyRoute({ properties: { replyTo } }: AmqpEvent): { topic: string; options: EventOptions } | undefined {
    return typeof replyTo === 'string' ? { topic: replyTo, options: { exchange: '' } } : undefined;
  }

  async send({ exchange, topic, payload, properties }: AmqpEvent): Promise<void> {
    const { names } = this.#context;
    const channel = await (this.#publisher ??= this.#openPublisher());
    const failure = await new Promise((resolve) => {
      channel.publish(names.name(exchange), names.routingKey(exchange, topic), payload, properties, resolve);
    });
    if (failure) throw new Error(names.plain(this.#complaint ?? messageOf(failure)));
  }

  route(event: AmqpEvent): Inbox[] {
    const inboxes = this.#context.topology.route(event);
    for (const inbox of inboxes) inbox.isLeaky ||= event.properties.expiration !== undefined;
    return inboxes;
  }

  inboxes(): Inbox[] {
    return [...this.#context.topology.queues.values()].map(({ inbox }) => inbox);
  }

  subscriptions(): string[] {
    return this.#context.topology.keys();
  }

  async purge(): Promise<void> {
    await this.#forEach(this.#reachableQueues(), (channel, name) => channel.purgeQueue(name));
  }

  async cleanUp(): Promise<void> {
    await this.#forEach(this.#reachableQueues(), (channel, name) => channel.deleteQueue(name));
    const exchanges = [...this.#context.topology.exchanges.keys()];
    await this.#forEach(exchanges, (channel, name) => channel.deleteExchange(name));
  }

  async disconnect(): Promise<void> {
    const connection = this.#connection;
    const hangUp = this.#hangUp;
    this.#connection = this.#publisher = undefined;
    const cancel = clock.after(this.#context.settings.timeout, () => hangUp.abort());
    await new Promise((resolve) => {
      hangUp.signal.addEventListener('abort', resolve);
      Promise.resolve(connection?.close()).then(resolve, resolve);
    });
    cancel();
    hangUp.abort();
  }

  forget(): void {
    this.#context = { ...this.#context, topology: new Topology(this.#context.settings.hasOutsiders) };
  }

  /** An exclusive queue is closed to us, and goes with its connection. */
  #reachableQueues(): string[] {
    const queues = [...this.#context.topology.queues.values()];
    return queues.filter(({ owner }) => !owner).map(({ name }) => name);
  }

  /** Each on a channel of its own, as the broker closes one over a name that has expired or been deleted. */
  async #forEach(
    names: string[],
    action: (channel: Channel, name: string) => Promise<unknown>,
  ): Promise<void> {
    for (const name of names) {
      await this.#withChannel((channel) => action(channel, this.#context.names.name(name))).catch(
        (error: unknown) => {
          if (!messageOf(error).includes('NOT_FOUND')) throw error;
        },
      );
    }
  }

  async #withChannel(action: (channel: Channel) => Promise<unknown>): Promise<void> {
    const channel = await this.#connected().createChannel();
    channel.on('error', ignore);
    await action(channel);
    await channel.close();
  }

  async #openPublisher(): Promise<ConfirmChannel> {
    const channel = await this.#connected().createConfirmChannel();
    this.#complaint = undefined;
    channel.on('error', (error) => (this.#complaint = /message "(.*)"$/.exec(messageOf(error))?.[1]));
    channel.on('close', () => (this.#publisher = undefined));
    return channel;
  }

  #connected(): ChannelModel {
    if (this.#connection) return this.#connection;
    throw new Error('the connection is closed');
  }
}
