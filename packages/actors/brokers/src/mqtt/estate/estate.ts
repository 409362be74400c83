import { hash } from 'node:crypto';
import { clock, fromStorable, TaskQueue, toStorable } from '@rehearsal/support';
import type { IPublishPacket, MqttClient } from 'mqtt';
import type { IConnectPacket } from 'mqtt-packet';
import type { AdapterHost, AdapterSettings } from '../../adapter';
import { mqttEvent, type MqttEvent } from '../mqtt-event';
import { readRetained, type OwnClients } from '../own-clients';
import { isTopic } from '../topics';
import { ForeignSessions } from './foreign-sessions';
import { LINE } from './line-up';

const LEDGER = 'rehearsal/made/';

/** The wills of a killed run's services come at the same moment as the one that ends its turn. */
const TIME_FOR_WILLS = 100;

type Retained = Pick<IPublishPacket, 'payload' | 'qos' | 'properties'>;

/** How many of a topic's latest values may be on their way to the broker. */
const MOST_IN_FLIGHT = 8;

/** A topic that the run has retained on: what was there before, and the marks of what the run may have put there. */
interface TopicEntry {
  readonly topic: string;
  readonly before?: Retained | undefined;
  readonly values: readonly string[];
  readonly will?: string | undefined;
}

/** One thing to undo: such a topic, or a session that the run has made. */
type Entry = TopicEntry | { readonly clientId: string };

function markOf(payload: Buffer | string): string {
  return hash('sha1', payload, 'base64');
}

function placeOf(entry: Entry): string {
  return LEDGER + hash('sha1', 'topic' in entry ? `topic ${entry.topic}` : `client ${entry.clientId}`);
}

/** Whether a topic is one of those by which runs take turns and clear up. No service gets to see them. */
export function isOwnTopic(topic: string): boolean {
  return topic.startsWith(LINE) || topic.startsWith(LEDGER);
}

/**
 * Knows what the run has left at an MQTT broker, and undoes only that. At a broker of the user's, each entry is also
 * retained there, so that the next run can clear up after one that was killed.
 */
export class MqttEstate {
  readonly foreignSessions: ForeignSessions;
  readonly #retained = new Map<string, TopicEntry>();
  /** Those of them on which something has been retained since the last purge. */
  readonly #overwritten = new Set<string>();
  readonly #unwritten = new Set<string>();
  readonly #sessions = new Set<string>();
  readonly #inquiries = new TaskQueue();
  #scribe: MqttClient | undefined;

  constructor(
    private readonly host: AdapterHost<MqttEvent>,
    settings: AdapterSettings,
    private readonly clients: OwnClients,
  ) {
    this.foreignSessions = new ForeignSessions(host, settings, clients);
  }

  /** @param scribe The connection that holds the turn. */
  async moveIn(scribe: MqttClient): Promise<void> {
    this.#scribe = scribe;
    const own = new Set(this.#entries().map(placeOf));
    for (;;) {
      const found = (await readRetained(scribe, [`${LEDGER}+`])).filter(({ topic }) => !own.has(topic));
      if (found.length === 0) return;
      await clock.sleep(TIME_FOR_WILLS);
      const entries = found.map(({ payload }) => fromStorable(JSON.parse(payload.toString())) as Entry);
      await this.#undo(entries);
      await this.#strike(found.map(({ topic }) => topic));
    }
  }

  needsVetting(topic: string): boolean {
    return this.#scribe !== undefined && !this.#retained.has(topic) && isTopic(topic);
  }

  /** Before something is retained on a topic, finds out what is there. Undefined if nothing need be waited for. */
  vetRetained(topic: string): Promise<void> | undefined {
    const scribe = this.#scribe;
    if (scribe === undefined || !this.needsVetting(topic)) return undefined;
    return this.#inquiries.run(async () => {
      if (this.#retained.has(topic)) return;
      // A user may have the right to write a topic and not to read it.
      const packets = await readRetained(scribe, [topic]).catch(() => []);
      const found = packets.find((packet) => packet.topic === topic);
      const before = found && { payload: found.payload, qos: found.qos, properties: found.properties };
      this.#retained.set(topic, { topic, before, values: [] });
    });
  }

  vetRetainedWill(topic: string, payload: Buffer | string): Promise<void> | undefined {
    if (!isTopic(topic)) return undefined;
    const note = (): void => this.noteRetained(topic, payload, true);
    return this.vetRetained(topic)?.then(note) ?? void note();
  }

  /** @param isWill The broker may publish a will at any time, also as the run ends. */
  noteRetained(topic: string, payload: Buffer | string, isWill = false): void {
    if (!isTopic(topic)) return;
    const { before, values = [], will } = this.#retained.get(topic) ?? {};
    const mark = markOf(payload);
    // The one before may still be there if this one never arrives.
    const entry = {
      topic,
      before,
      values: isWill ? values : [...values.slice(-MOST_IN_FLIGHT), mark],
      will: isWill ? mark : will,
    };
    this.#retained.set(topic, entry);
    this.#overwritten.add(topic);
    if (this.#unwritten.size === 0) queueMicrotask(() => this.#writeRetained());
    this.#unwritten.add(topic);
  }

  /** Before a service's CONNECT goes on. It rejects if the service is refused. */
  vetSession(connect: IConnectPacket, isPersistent: boolean): Promise<void> | undefined {
    if (this.#scribe === undefined) return undefined;
    return this.foreignSessions.vet(connect)?.then(async () => {
      if (isPersistent && !this.foreignSessions.has(connect.clientId))
        await this.#noteSession(connect.clientId);
    });
  }

  sessionBegun(clientId: string, isPersistent: boolean): void {
    this.foreignSessions.replaced(clientId);
    if (isPersistent && this.#scribe) this.#noteSession(clientId).catch(() => undefined);
  }

  /** What waits in a session cannot be removed; it is withheld when it comes. */
  async purge(): Promise<void> {
    const entries = [...this.#retained.values()].filter(
      ({ topic, will }) => this.#overwritten.has(topic) || will,
    );
    this.#overwritten.clear();
    await this.#undo(entries);
  }

  async moveOut(): Promise<void> {
    // The end of a session may set off a will that is retained.
    await this.#undo([...this.#sessions].map((clientId) => ({ clientId })));
    await this.foreignSessions.sweep();
    await this.purge();
    await this.#strike(this.#entries().map(placeOf));
  }

  async #noteSession(clientId: string): Promise<void> {
    if (this.#sessions.has(clientId)) return;
    this.#sessions.add(clientId);
    await this.#write({ clientId });
  }

  #writeRetained(): void {
    for (const topic of this.#unwritten)
      this.#write(this.#retained.get(topic) as Entry).catch(() => undefined);
    this.#unwritten.clear();
  }

  /** Those on which somebody else has not retained anything since. */
  async #stillOurs(entries: readonly TopicEntry[]): Promise<readonly TopicEntry[]> {
    const scribe = this.#scribe;
    if (scribe === undefined || entries.length === 0) return entries;
    const read = (): Promise<IPublishPacket[]> =>
      readRetained(
        scribe,
        entries.map(({ topic }) => topic),
      );
    // A user may have the right to write a topic and not to read it.
    const packets = await this.#inquiries.run(read).catch(() => []);
    const present = new Map(packets.map(({ topic, payload }) => [topic, markOf(payload)]));
    return entries.filter(({ topic, values, will }) => {
      const mark = present.get(topic);
      return mark === undefined || mark === will || values.includes(mark);
    });
  }

  #entries(): Entry[] {
    return [...this.#retained.values(), ...[...this.#sessions].map((clientId) => ({ clientId }))];
  }

  async #write(entry: Entry): Promise<void> {
    await this.#scribe?.publishAsync(placeOf(entry), JSON.stringify(toStorable(entry)), {
      qos: 1,
      retain: true,
    });
  }

  async #strike(places: readonly string[]): Promise<void> {
    const scribe = this.#scribe;
    if (scribe)
      await Promise.all(places.map((place) => scribe.publishAsync(place, '', { qos: 1, retain: true })));
  }

  async #undo(entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) {
      if ('clientId' in entry)
        await (await this.clients.open({ clientId: entry.clientId, clean: true })).endAsync();
    }
    const topics = await this.#stillOurs(entries.filter((entry) => 'topic' in entry));
    if (topics.length > 0) await this.#restore(topics);
  }

  /**
   * A broker hangs up on a topic that it does not allow, and a service may have tried to retain one. So this uses a
   * connection of its own, and halves the list until that topic is alone.
   */
  async #restore(entries: readonly TopicEntry[]): Promise<void> {
    const client = await this.clients.open();
    const hungUp = new Promise<false>((resolve) => client.once('close', () => resolve(false)));
    const restorations = entries.map(({ topic, before = { payload: '', qos: 1 } }) => {
      this.host.disown(mqttEvent(topic, { ...before, retain: true }));
      // With MQTT 5, the broker says that it refuses the topic, as it did to the service.
      return client
        .publishAsync(topic, before.payload, { qos: 1, retain: true, properties: before.properties })
        .catch(() => undefined);
    });
    const isDone = await Promise.race([Promise.all(restorations), hungUp]).finally(() => client.end(true));
    if (isDone || entries.length === 1) return;
    await this.#restore(entries.slice(0, entries.length >> 1));
    await this.#restore(entries.slice(entries.length >> 1));
  }
}
