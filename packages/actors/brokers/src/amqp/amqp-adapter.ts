import { formatValue, messageOf, UsageError } from '@rehearsal/support';
import type { ConfirmChannel } from 'amqplib';
import type { Adapter, AdapterHost, AdapterSettings, Bypass, MockSubscription } from '../adapter';
import type { EventOptions, Party } from '../broker-event';
import type { Fingerprint } from '../recording/fingerprint';
import type { Inbox } from '../recording/inbox';
import type { Link, Tap } from '../taps/link';
import { amqpEvent, keysOf, type AmqpEvent } from './amqp-event';
import { Estate } from './estate/estate';
import { lineUp } from './estate/line-up';
import { keyMatches } from './model/binding';
import { MockQueues } from './model/mock-queues';
import { Topology } from './model/topology';
import { complaintIn, OwnConnection } from './own-connection';
import { StandIns } from './stand-ins';
import { AmqpTap } from './tap/amqp-tap';
import type { AmqpContext } from './tap/channel-ends';

type Context = AmqpContext & { readonly mockQueues: MockQueues; readonly standIns: StandIns };

export class AmqpAdapter implements Adapter<AmqpEvent> {
  readonly carriesHeaders = true;
  readonly hasExchanges = true;
  readonly matches = keyMatches;
  #context: Context;
  #connection: OwnConnection | undefined;
  #publisher: Promise<ConfirmChannel> | undefined;
  /** Why the broker last closed the channel that we publish on. */
  #complaint: string | undefined;
  #turn = Promise.resolve();

  constructor(host: AdapterHost<AmqpEvent>, settings: AdapterSettings) {
    this.#context = this.#newContext(host, settings);
  }

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    const { settings } = this.#context;
    const connection = (this.#connection = new OwnConnection(url, settings));
    await connection.open(onLoss);
    if (settings.takesTurns) this.#turn = (await lineUp(connection)).turn;
  }

  turn(): Promise<void> {
    return this.#turn;
  }

  async moveIn(): Promise<void> {
    await this.#context.estate?.moveIn(this.#connected());
    this.reviewMocks();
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

  replyRoute({
    answerAt,
    properties: { replyTo },
  }: AmqpEvent): { topic: string; options: EventOptions } | undefined {
    return typeof replyTo === 'string'
      ? { topic: answerAt ?? replyTo, options: { exchange: '' } }
      : undefined;
  }

  async send(event: AmqpEvent): Promise<void> {
    const { exchange, topic, payload, properties } = event;
    const { topology } = this.#context;
    const deliver = exchange === '' ? topology.queues.get(topic)?.deliver : undefined;
    if (deliver) return deliver(event);
    const channel = await (this.#publisher ??= this.#openPublisher());
    const failure = await new Promise((resolve) =>
      channel.publish(exchange, topic, payload, properties, resolve),
    );
    if (failure) throw new Error(this.#complaint ?? messageOf(failure));
  }

  vet(event: AmqpEvent): Promise<unknown> | undefined {
    return this.#context.estate?.vetPublish(event.exchange, keysOf(event));
  }

  sent(event: AmqpEvent, fingerprint: Fingerprint, isAwaited: boolean): void {
    const { estate, topology } = this.#context;
    estate?.sent(fingerprint, isAwaited);
    topology.countInStreams(event);
  }

  reviewMocks(): void {
    if (this.#connection) this.#context.standIns.review();
  }

  isLeftOver(event: AmqpEvent): boolean {
    return this.#context.estate?.isLeftOver(event) ?? false;
  }

  route(event: AmqpEvent): Inbox[] {
    return event.routed?.topic === event.topic ? event.routed.inboxes : this.#context.topology.route(event);
  }

  bypass(event: AmqpEvent, subscription: MockSubscription): Bypass | undefined {
    const { estate, mockQueues } = this.#context;
    if (!estate?.isMissing(event.exchange)) return mockQueues.bypass(event, subscription);
    return {
      reason: `It was sent to the exchange "${event.exchange}", which nobody has declared.`,
      isAmbiguous: false,
    };
  }

  alias(given: string, answerAt: string): void {
    this.#context.topology.aliases.set(given, answerAt);
  }

  inboxes(): Inbox[] {
    return [...this.#context.topology.queues.values()].flatMap(({ inboxes }) => inboxes);
  }

  subscriptions(): string[] {
    return this.#context.topology.keys();
  }

  endPeriod(): void {
    this.#context.mockQueues.forget();
    this.#context.topology.aliases.clear();
  }

  async purge(): Promise<void> {
    await this.#context.estate?.purge();
  }

  async cleanUp(): Promise<void> {
    await this.#context.standIns.leave();
    await this.#context.estate?.moveOut();
  }

  async disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = this.#publisher = undefined;
    this.#context.standIns.forget();
    // The turn is given up last.
    await this.#context.estate?.release();
    await connection?.close();
  }

  forget(): void {
    this.#context = this.#newContext(this.#context.host, this.#context.settings);
  }

  #newContext(host: AdapterHost<AmqpEvent>, settings: AdapterSettings): Context {
    const ping = async (): Promise<unknown> =>
      this.#connected().ask((channel) => channel.checkExchange('amq.direct'));
    const topology = new Topology(settings.hasOutsiders, ping);
    const estate = settings.takesTurns ? new Estate({ host, settings, topology }) : undefined;
    const context = { host, settings, topology, estate, queuesChanged: () => this.reviewMocks() };
    return {
      ...context,
      mockQueues: new MockQueues(topology, settings),
      standIns: new StandIns(context, () => this.#connected()),
    };
  }

  async #openPublisher(): Promise<ConfirmChannel> {
    const channel = await this.#connected().confirmChannel();
    this.#complaint = undefined;
    channel.on('error', (error) => (this.#complaint = complaintIn(error)));
    channel.on('close', () => (this.#publisher = undefined));
    return channel;
  }

  #connected(): OwnConnection {
    if (this.#connection) return this.#connection;
    throw new Error('the connection is closed');
  }
}
