import { clock } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import type { TopicFacts } from '../own/cluster';
import { EDGES, offsetAt } from '../own/reading';
import { follow, type Follower } from '../tap/follower';
import { Metadata } from '../wire/apis/cluster';
import { DescribeConfigs } from '../wire/apis/configs';
import { Produce } from '../wire/apis/records';
import { CreateTopics, DeleteTopics } from '../wire/apis/topics';
import { readBatches } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { Inquiries } from './inquiries';
import type { Ledger } from './ledger';
import { OWN_TOPICS } from './own-topic';
import { firstOutside, include, within } from './ranges';

const UNKNOWN = ERRORS.UNKNOWN_TOPIC_OR_PARTITION;
const BROKER_RESOURCE = 4;
/** How long a topic is given to appear, at a broker that does not say whether it makes them. */
const TIME_TO_APPEAR = 1000;
const LOOK_EVERY = 10;

const isThere = ({ partitions }: TopicFacts): boolean => partitions.length > 0;
const isOwn = ({ name }: { name: string | null }): boolean => Object.hasOwn(OWN_TOPICS, name ?? '');

/** Notes the topics that the run makes, and the records that it appends. */
export class Topics {
  /** When the answer to a batch was last lost, so that its offsets are not known. */
  lostAt: number | undefined;
  /** Those that are known to be there, whoever made them. */
  readonly #present = new Set<string>();
  /** Those that were not there when we last looked. */
  readonly #absent = new Set<string>();
  readonly #looks = new Inquiries();
  readonly #births = new Inquiries();
  readonly #surveys = new Inquiries();
  #makesTopics: Promise<boolean | undefined> | undefined;

  readonly followers: Follower[] = [
    follow(Metadata, {
      vet: ({ request }) => this.#looks.all(this.#mayBeMadeBy(request), (name) => this.#look(name)),
      plan: ({ request }) => {
        const names = this.#mayBeMadeBy(request).filter((name) => this.#absent.has(name));
        return {
          onLost: () => void this.#awaitBirths(names)?.catch(() => undefined),
          onResponse: (response) => {
            const allowed = response.topics.filter(
              ({ errorCode }) => errorCode <= ERRORS.LEADER_NOT_AVAILABLE,
            );
            const births = this.#awaitBirths(names.filter((one) => allowed.some(({ name }) => name === one)));
            const topics = response.topics.flatMap((topic) => {
              if (!isOwn(topic)) return [topic];
              return request.topics?.length ? [{ ...topic, errorCode: UNKNOWN, partitions: [] }] : [];
            });
            const shown = response.topics.some(isOwn) ? { ...response, topics } : undefined;
            return births ? births.then(() => shown) : shown;
          },
        };
      },
    }),
    follow(CreateTopics, {
      plan: ({ request }) => ({
        outlivesService: true,
        onResponse: async ({ topics }) => {
          const made = topics.filter(({ errorCode }) => errorCode === ERRORS.NONE && !request.validateOnly);
          await this.#births.all(
            made.map(({ name }) => name),
            (name) => this.#claim(name, this.#patience),
          );
        },
      }),
    }),
    follow(DeleteTopics, {
      plan: () => ({
        onResponse: ({ topics }) => {
          for (const { name, errorCode } of topics) if (name && errorCode === ERRORS.NONE) this.#forget(name);
        },
      }),
    }),
    follow(Produce, {
      vet: ({ request }) => this.#vetWrites(request.topics.map(({ name }) => name)),
      plan: ({ request: { transactionalId, topics } }) => {
        const records = transactionalId !== null && topics[0]?.partitions[0]?.records;
        const [batch] = records ? readBatches(records) : [];
        if (batch) this.ledger.noteTransaction(transactionalId ?? '', batch);
        return { onLost: () => (this.lostAt = clock.now()) };
      },
    }),
  ];

  constructor(
    private readonly context: KafkaContext,
    private readonly ledger: Ledger,
  ) {}

  /** Before our own client writes to a topic, which it has the broker make. */
  vet(name: string): Promise<unknown> | undefined {
    if (this.#present.has(name)) return this.#vetWrites([name]);
    return (async () => {
      await this.#looks.all([name], () => this.#look(name));
      if (this.#absent.has(name)) {
        const [facts] = await this.context.cluster.describe([name], true);
        if (facts && facts.errorCode <= ERRORS.LEADER_NOT_AVAILABLE) await this.#awaitBirths([name]);
      }
      await this.#vetWrites([name]);
    })();
  }

  appended(topic: string, partition: number, offset: number): void {
    const note = this.ledger.topics.get(topic);
    if (!note) return;
    include((note.appended[partition] ??= []), offset);
    this.ledger.saveSoon();
  }

  isLeftOver(topic: string, partition: number, offset: number): boolean {
    const note = this.ledger.topics.get(topic);
    if (note?.ends && offset >= (note.ends[partition] ?? 0)) return false;
    return firstOutside(note?.appended[partition], offset) > offset;
  }

  /** Resolves when no topic is being made. */
  settled(): Promise<unknown> {
    return this.#births.ended();
  }

  /** Drops the records of topics that have been deleted or made anew, and all that we knew of any topic. */
  async review(): Promise<void> {
    this.#present.clear();
    const names = [...this.ledger.topics.keys()];
    for (const facts of names.length > 0 ? await this.context.cluster.describe(names) : []) {
      const name = facts.name ?? '';
      const isAnother = isThere(facts) && facts.id !== this.ledger.topics.get(name)?.id;
      if (facts.errorCode === UNKNOWN || isAnother) this.ledger.topics.delete(name);
      else if (isThere(facts) && /^0+$/.test(facts.id)) await this.#trim(name, facts);
    }
  }

  get #patience(): number {
    return this.context.settings.timeout / 2;
  }

  #mayBeMadeBy(request: {
    topics: { name: string | null }[] | null;
    allowAutoTopicCreation: boolean;
  }): string[] {
    const names = request.allowAutoTopicCreation
      ? (request.topics ?? []).flatMap(({ name }) => name ?? [])
      : [];
    return names.filter((name) => !this.#present.has(name) && !name.startsWith('__'));
  }

  /** A broker may not yet have heard of a topic that somebody has just made. The controller has. */
  async #look(name: string): Promise<void> {
    const { cluster } = this.context;
    const [facts] = await cluster.retrying(() => cluster.describe([name]));
    let isAbsent = facts?.errorCode === UNKNOWN;
    if (isAbsent && (await cluster.versionOf(CreateTopics))) {
      const trial = { topics: [{ name, partitionCount: 1, replicationFactor: 1 }], validateOnly: true };
      const request = { ...trial, timeoutMs: this.#patience | 0 };
      const { topics } = await cluster.retrying(() => cluster.askController(CreateTopics, request));
      isAbsent = topics[0]?.errorCode !== ERRORS.TOPIC_ALREADY_EXISTS;
    }
    if (isAbsent) this.#absent.add(name);
    else this.#absent.delete(name);
    if (facts && isThere(facts)) this.#present.add(name);
  }

  /** A broker gives the same answer whether or not it has begun to make a topic. */
  #awaitBirths(names: readonly string[]): Promise<unknown> | undefined {
    return this.#births.all(names, async (name) => {
      const makesTopics = await (this.#makesTopics ??= this.#askIfItMakesTopics().catch(() => undefined));
      if (makesTopics !== false) await this.#claim(name, makesTopics ? this.#patience : TIME_TO_APPEAR);
    });
  }

  async #askIfItMakesTopics(): Promise<boolean | undefined> {
    const { cluster } = this.context;
    const nodeId = cluster.nodes[0]?.nodeId;
    const resources = [{ type: BROKER_RESOURCE, name: String(nodeId), keys: ['auto.create.topics.enable'] }];
    const answer = await cluster.ask(DescribeConfigs, { resources }, nodeId);
    const value = answer.resources[0]?.configs.find(({ name }) => name === resources[0]?.keys[0])?.value;
    return value ? value === 'true' : undefined;
  }

  async #claim(name: string, patience: number): Promise<void> {
    const { cluster } = this.context;
    for (const deadline = clock.now() + patience; clock.now() < deadline; await clock.sleep(LOOK_EVERY)) {
      const [facts] = await cluster.retrying(() => cluster.describe([name]));
      if (!facts || !isThere(facts)) continue;
      const note = this.ledger.topics.get(name);
      if (!note?.isMade || note.id !== facts.id)
        this.ledger.topics.set(name, { id: facts.id, appended: [], isMade: true, ends: [] });
      this.#present.add(name);
      return this.ledger.save();
    }
  }

  #forget(name: string): void {
    for (const known of [this.#present, this.ledger.topics]) known.delete(name);
    this.context.cluster.forgetTopic(name);
    this.ledger.saveSoon();
  }

  #vetWrites(names: readonly string[]): Promise<unknown> | undefined {
    const {
      ledger,
      context: { cluster },
    } = this;
    return this.#surveys.all(
      names.filter((name) => !ledger.topics.get(name)?.ends),
      async (name) => {
        const [facts] = await cluster.retrying(() => cluster.describe([name]));
        if (!facts || !isThere(facts)) return;
        const ends = await this.#trim(name, facts);
        const note = ledger.topics.get(name) ?? { id: facts.id, appended: [] };
        note.ends ??= ends;
        ledger.topics.set(name, note);
        await ledger.save();
      },
    );
  }

  /** Drops the records that the broker no longer has. Resolves to where the partitions end. */
  async #trim(topic: string, { partitions }: TopicFacts): Promise<number[]> {
    const { cluster } = this.context;
    const appended = this.ledger.topics.get(topic)?.appended ?? [];
    return Promise.all(
      partitions.map(async (_, partition) => {
        const end = await offsetAt(cluster, { topic, partition }, EDGES.end);
        const ranges = appended[partition];
        if (ranges?.length)
          appended[partition] = within(
            ranges,
            await offsetAt(cluster, { topic, partition }, EDGES.start),
            end,
          );
        return end;
      }),
    );
  }
}
