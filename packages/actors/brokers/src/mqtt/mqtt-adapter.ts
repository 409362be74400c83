import { codeOf, formatValue, UsageError } from '@rehearsal/support';
import type { MqttClient } from 'mqtt';
import type { Adapter, AdapterHost, AdapterSettings } from '../adapter';
import type { EventOptions, Party } from '../broker-event';
import type { Inbox } from '../recording/inbox';
import type { Link, Tap } from '../taps/link';
import { MqttEstate } from './estate/estate';
import { lineUp } from './estate/line-up';
import type { MqttContext } from './mqtt-connection';
import { mqttEvent, propertiesOf, type MqttEvent } from './mqtt-event';
import { MqttSessions } from './mqtt-sessions';
import { MqttTap } from './mqtt-tap';
import { GIVEN_UP, OwnClients, roundTrip } from './own-clients';
import { refuseFakedTimers } from './real-timers';
import { isTopic, topicMatches } from './topics';
import { Wills } from './wills';

export class MqttAdapter implements Adapter<MqttEvent> {
  readonly hasExchanges = false;
  readonly matches = topicMatches;
  readonly #clients: OwnClients;
  #context: MqttContext;
  #client: MqttClient | undefined;
  #place: Awaited<ReturnType<typeof lineUp>> | undefined;

  constructor(host: AdapterHost<MqttEvent>, settings: AdapterSettings) {
    this.#clients = new OwnClients(settings);
    this.#context = this.#newContext(host, settings);
  }

  get carriesHeaders(): boolean {
    return this.#client?.options.protocolVersion === 5;
  }

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    const { settings, wills } = this.#context;
    const clients = this.#clients;
    clients.url = url.href;
    clients.protocolVersion = settings.isEmbedded ? 4 : 5;
    const client = await clients.open().catch((error: unknown) => {
      const isUnreachable = /ECONNREFUSED|ENOTFOUND/.test(codeOf(error) ?? '');
      if (clients.protocolVersion === 4 || isUnreachable || error === GIVEN_UP) throw error;
      clients.protocolVersion = 4;
      return clients.open();
    });
    this.#client = client;
    wills.watchWith(client);
    const lose = (): unknown => this.#client === client && onLoss(undefined);
    client.on('close', lose);
    this.#place = settings.takesTurns ? await lineUp(clients, settings.timeout * 0.75) : undefined;
    this.#place?.client.on('close', lose);
  }

  async turn(): Promise<void> {
    await this.#place?.turn;
  }

  async moveIn(): Promise<void> {
    if (this.#place) await this.#context.estate.moveIn(this.#place.client);
  }

  tap(link: Link, party: Party): Tap {
    return new MqttTap(link, party, this.#context);
  }

  compose(topic: string, payload: Buffer, options: EventOptions): MqttEvent {
    if (this.#context.settings.isEmbedded) refuseFakedTimers();
    const { qos = 1, retain = false } = options;
    const properties = propertiesOf(options);
    if (!isTopic(topic)) {
      throw new UsageError(`An event's topic cannot be empty or hold + or #, unlike ${formatValue(topic)}.`);
    }
    if (![0, 1, 2].includes(qos)) throw new UsageError(`qos is 0, 1 or 2, not ${formatValue(qos)}.`);
    if (options.exchange !== undefined) throw new UsageError('MQTT has no exchanges; leave "exchange" out.');
    if (properties && !this.carriesHeaders) {
      throw new UsageError(
        'This broker speaks MQTT 3.1.1, which has no headers, correlationId, replyTo or contentType. Put them in the payload, or use a broker that speaks MQTT 5.',
      );
    }
    return mqttEvent(topic, { payload, qos, retain, properties });
  }

  replyRoute({ properties }: MqttEvent): { topic: string; options: EventOptions } | undefined {
    const { responseTopic: topic, correlationData } = properties ?? {};
    return topic ? { topic, options: { correlationData } } : undefined;
  }

  vet({ topic, retain }: MqttEvent): Promise<unknown> | undefined {
    return retain ? this.#context.estate.vetRetained(topic) : undefined;
  }

  async send({ topic, payload, qos, retain, properties }: MqttEvent): Promise<void> {
    if (!this.#client?.connected) throw new Error('the connection is closed');
    await this.#client.publishAsync(topic, payload, { qos, retain, properties });
  }

  sent(event: MqttEvent): void {
    if (event.retain) this.#context.estate.noteRetained(event.topic, event.payload);
    this.#context.wills.sent(event);
  }

  route(event: MqttEvent): Inbox[] {
    return this.#context.sessions.route(event);
  }

  inboxes(): Inbox[] {
    return this.#context.sessions.inboxes();
  }

  subscriptions(): string[] {
    return this.#context.sessions.filters();
  }

  purge(): Promise<void> {
    return this.#context.estate.purge();
  }

  cleanUp(): Promise<void> {
    return this.#context.estate.moveOut();
  }

  async disconnect(): Promise<void> {
    this.#client = this.#place = undefined;
    await this.#clients.close();
  }

  forget(): void {
    this.#context = this.#newContext(this.#context.host, this.#context.settings);
  }

  #newContext(host: AdapterHost<MqttEvent>, settings: AdapterSettings): MqttContext {
    const ping = async (): Promise<void> => this.#client && roundTrip(this.#client);
    const sessions = new MqttSessions(settings.hasOutsiders, settings.isEmbedded ? undefined : ping);
    return {
      host,
      settings,
      sessions,
      estate: new MqttEstate(host, settings, this.#clients),
      wills: new Wills(host),
    };
  }
}
