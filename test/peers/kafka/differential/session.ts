import { until, type Admin, type Client, type Consumer, type Producer } from '../clients/clients';
import type { Library } from '../clients/driver';
import type { Clients } from '../clients/use-libraries';
import { unique } from '../setup/cluster';
import { untilAllBrokersKnow } from '../setup/kcat';
import { Logs, nameOf } from './logs';
import type { Join, Writer } from './program';
import type { Way } from './routes';

/** A record's `time` counts from here. */
export const EPOCH = Date.now() - 60_000;

export interface Member extends Join {
  readonly consumer: Consumer;
  readonly positions: Map<string, number>;
}

/** One run of a program: its clients, and what they are due to see. */
export class Session implements AsyncDisposable {
  readonly logs = new Logs();
  readonly members = new Map<string, Member>();
  /** Ends each name, since runs share the cluster. */
  readonly suffix = unique('');
  readonly #clients = new Map<string, Client>();

  constructor(
    private readonly libraries: Record<Library, Clients>,
    private readonly way: Way,
  ) {}

  admin(by: Library): Promise<Admin> {
    return this.#once(`admin ${by}`, async () => this.libraries[by].admin(await this.way.urlFor('admin')));
  }

  /** Its role is its library's name. */
  producer({ by, settings }: Writer): Promise<Producer> {
    // A second producer with one transactional id would fence off the first.
    const name = `${by} ${settings['transactional.id'] ?? JSON.stringify(settings)}`;
    return this.#once(name, async () => this.libraries[by].producer(await this.way.urlFor(by), settings));
  }

  /** The next use of this writer opens a new producer. */
  forget(producer: Producer): void {
    const [name] = [...this.#clients].find(([, client]) => client === producer)!;
    this.#clients.delete(name);
  }

  async join(join: Join): Promise<string[] | undefined> {
    const { by, group, topics, isolation, protocol } = join;
    const settings = {
      'isolation.level': isolation,
      'group.protocol': protocol,
    };
    const url = await this.way.urlFor(group.replace(this.suffix, ''));
    const consumer = await this.libraries[by].consumer(url, group, topics, settings);
    this.members.set(group, { ...join, consumer, positions: new Map(this.logs.commitsOf(group)) });
    return consumer.assignments.at(-1);
  }

  async resize(topic: string, partitions: number): Promise<void> {
    this.logs.resize(topic, partitions);
    if (this.way.isReal) await untilAllBrokersKnow(topic, partitions);
  }

  /** For what Kafka writes after it has answered: records with `acks: 0`, and the markers of transactions. */
  async untilWritten(topic: string): Promise<void> {
    const admin = await this.admin('librdkafka');
    for (const [partition, due] of this.logs.ends.get(topic)!.entries()) {
      let end: number;
      await until(
        async () => (end = await admin.offsetAt(topic, partition, -1)) === due,
        () => `${topic}-${partition} ends at ${end}, not at ${due}.`,
      );
    }
  }

  /** Waits for what each consumer is due, and gives what it got. Only a partition's own order is Kafka's promise. */
  async gather(): Promise<Record<string, unknown>> {
    const got: Record<string, unknown> = {};
    for (const { group, consumer, positions, topics, isolation } of this.members.values()) {
      const due = this.logs.advance(positions, topics, isolation === 'read_uncommitted');
      for (const entry of due) entry.groups.add(group);
      const records = await consumer.take(due.length);
      got[group] = records.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
    }
    return got;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const consumers = [...this.members.values()].map(({ consumer }) => consumer);
    await Promise.all([...consumers, ...this.#clients.values()].map((client) => client.close()));
  }

  async #once<T extends Client>(name: string, open: () => Promise<T>): Promise<T> {
    if (!this.#clients.has(name)) this.#clients.set(name, await open());
    return this.#clients.get(name) as T;
  }
}
