import { randomUUID } from 'node:crypto';
import { codeOf, formatValue, loadOutsideSandbox, UsageError } from '@rehearsal/support';
import type { IClientOptions, MqttClient } from 'mqtt';
import type { Adapter, AdapterHost, AdapterSettings } from '../adapter';
import type { EventOptions, Party } from '../broker-event';
import type { Inbox } from '../recording/inbox';
import type { Link, Tap } from '../taps/link';
import type { MqttContext } from './mqtt-connection';
import { mqttEvent, propertiesOf, type MqttEvent } from './mqtt-event';
import { MqttSessions } from './mqtt-sessions';
import { MqttTap } from './mqtt-tap';
import { topicMatches, TopicSpace } from './topics';

const GIVEN_UP = new Error('we stopped waiting for it');

export class MqttAdapter implements Adapter<MqttEvent> {
  readonly matches = topicMatches;
  readonly #context: MqttContext;
  #client: MqttClient | undefined;
  /** Those still waiting for the broker's answer. */
  readonly #opening = new Set<MqttClient>();
  #url = '';

  constructor(host: AdapterHost<MqttEvent>, settings: AdapterSettings) {
    const sessions = new MqttSessions(settings.hasOutsiders);
    this.#context = {
      host,
      settings,
      sessions,
      topics: new TopicSpace(settings.prefix),
      retained: new Set(),
    };
  }

  get carriesHeaders(): boolean {
    return this.#client?.options.protocolVersion === 5;
  }

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    this.#url = url.href;
    const clientId = `rehearsal${randomUUID().slice(0, 8)}`;
    const protocolVersion = this.#context.settings.isEmbedded ? 4 : 5;
    const client = await this.#open({ clientId, protocolVersion }).catch((error: unknown) => {
      const isUnreachable = /ECONNREFUSED|ENOTFOUND/.test(codeOf(error) ?? '');
      if (protocolVersion === 4 || isUnreachable || error === GIVEN_UP) throw error;
      return this.#open({ clientId, protocolVersion: 4 });
    });
    this.#client = client;
    client.on('close', () => this.#client === client && onLoss(undefined));
  }

  tap(link: Link, party: Party): Tap {
    return new MqttTap(link, party, this.#context);
  }

  compose(topic: string, payload: Buffer, options: EventOptions): MqttEvent {
    const { qos = 1, retain = false } = options;
    const properties = propertiesOf(options);
    if (topic === '' || /[+#\0]/.test(topic)) {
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

  async send({ topic, payload, qos, retain, properties }: MqttEvent): Promise<void> {
    if (!this.#client?.connected) throw new Error('the connection is closed');
    if (retain) this.#context.retained.add(topic);
    await this.#client.publishAsync(this.#context.topics.outward(topic), payload, {
      qos,
      retain,
      properties,
    });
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

  /** What waits in a session cannot be removed; it is withheld when it comes. */
  async purge(): Promise<void> {
    const { retained } = this.#context;
    // The mqtt package would neither send this one nor say so.
    retained.delete('');
    if (retained.size > 0) await this.#erase([...retained]);
    retained.clear();
  }

  async cleanUp(): Promise<void> {
    const { sessions, topics } = this.#context;
    await this.purge();
    for (const { clientId } of sessions.all.filter((session) => session.clientId !== '')) {
      const client = await this.#open({ clientId: topics.clientId(clientId), clean: true });
      await client.endAsync();
    }
  }

  async disconnect(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    for (const opening of this.#opening) opening.emit('error', GIVEN_UP);
    await client?.endAsync(true);
  }

  forget(): void {
    this.#context.sessions.clear();
    this.#context.retained.clear();
  }

  /**
   * A broker hangs up on a topic that it does not allow, and a service may have tried to retain one. So this uses a
   * connection of its own, and halves the list until that topic is alone.
   */
  async #erase(retained: readonly string[]): Promise<void> {
    const { host, topics } = this.#context;
    const { protocolVersion } = this.#client?.options ?? {};
    const client = await this.#open({ clientId: `rehearsal${randomUUID().slice(0, 8)}`, protocolVersion });
    const hungUp = new Promise<false>((resolve) => client.once('close', () => resolve(false)));
    const erasures = retained.map((topic) => {
      host.disown(mqttEvent(topic, { payload: '', qos: 1, retain: true }));
      return client.publishAsync(topics.outward(topic), '', { qos: 1, retain: true });
    });
    const isErased = await Promise.race([Promise.all(erasures), hungUp]).finally(() => client.end(true));
    if (isErased || retained.length === 1) return;
    await this.#erase(retained.slice(0, retained.length >> 1));
    await this.#erase(retained.slice(retained.length >> 1));
  }

  #open(options: IClientOptions): Promise<MqttClient> {
    const { tls, timeout } = this.#context.settings;
    // Our own deadline comes first, and says more.
    const connectTimeout = Math.min(2 * timeout + 1000, 2 ** 31 - 1);
    const settings = { ...(tls as IClientOptions), ...options, reconnectPeriod: 0, connectTimeout };
    const client = loadOutsideSandbox<typeof import('mqtt')>('mqtt').connect(this.#url, settings);
    this.#opening.add(client);
    return new Promise<MqttClient>((resolve, reject) => {
      client.on('connect', () => resolve(client));
      client.on('error', reject);
      client.on('close', () => reject(new Error('it closed the connection without a word of MQTT')));
    })
      .catch((error: unknown) => {
        client.end(true);
        throw error;
      })
      .finally(() => this.#opening.delete(client));
  }
}
