import { clock } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import { isThere, NO_ID, type TopicFacts } from '../own/cluster';
import { follow, type Follower } from '../tap/follower';
import { Metadata } from '../wire/apis/cluster';
import { DescribeConfigs } from '../wire/apis/configs';
import { CreateTopics, DeleteTopics } from '../wire/apis/topics';
import { ERRORS } from '../wire/error-codes';
import { Inquiries } from './inquiries';
import type { Ledger } from './ledger';
import { OWN_TOPICS } from './own-topic';

const UNKNOWN = ERRORS.UNKNOWN_TOPIC_OR_PARTITION;
const BROKER_RESOURCE = 4;
/** How long a topic is given to appear, at a broker that does not say whether it makes them. */
const TIME_TO_APPEAR = 1000;
const LOOK_EVERY = 10;

const mayBeOnItsWay = ({ errorCode }: TopicFacts): boolean =>
  [ERRORS.NONE, UNKNOWN, ERRORS.LEADER_NOT_AVAILABLE].some((code) => code === errorCode);
const isOwn = ({ name }: { name: string | null }): boolean => Object.hasOwn(OWN_TOPICS, name ?? '');

/** Notes the topics that the run makes, and hides ours from the services. */
export class Topics {
  /** Those that are known to be there, whoever made them. */
  readonly #present = new Set<string>();
  /** Those that were not there when we last looked. */
  readonly #absent = new Set<string>();
  readonly #looks = new Inquiries();
  readonly #births = new Inquiries();
  readonly #creations = new Inquiries();
  #makesTopics: Promise<boolean | undefined> | undefined;

  readonly followers: Follower[] = [
    follow(Metadata, {
      vet: ({ request }) => this.#looks.all(this.#mayBeMadeBy(request), (name) => this.#look(name)),
      plan: ({ request }) => {
        const names = this.#mayBeMadeBy(request).filter((name) => this.#absent.has(name));
        return {
          onLost: () => void this.#awaitBirths(names)?.catch(() => undefined),
          onResponse: (response) => {
            const allowed = response.topics.filter(mayBeOnItsWay);
            const awaited = names.filter((one) => allowed.some(({ name }) => name === one));
            const topics = response.topics.flatMap((topic) => {
              if (!isOwn(topic)) return [topic];
              return request.topics?.length ? [{ ...topic, errorCode: UNKNOWN, partitions: [] }] : [];
            });
            if (awaited.length > 0)
              return this.#withNewborn(topics, awaited).then((all) => ({ ...response, topics: all }));
            return response.topics.some(isOwn) ? { ...response, topics } : undefined;
          },
        };
      },
    }),
    follow(CreateTopics, {
      plan: ({ request }) => ({
        outlivesService: true,
        onResponse: async ({ topics }) => {
          const made = topics.filter(({ errorCode }) => errorCode === ERRORS.NONE && !request.validateOnly);
          const ids = new Map(made.map(({ name, id }) => [name, id]));
          await this.#creations.all([...ids.keys()], (name) =>
            this.#claim(name, this.#patience, ids.get(name)),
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
  ];

  constructor(
    private readonly context: KafkaContext,
    private readonly ledger: Ledger,
  ) {}

  /** Before our own client writes to a topic, which it has the broker make. */
  async vet(name: string): Promise<void> {
    if (this.#present.has(name)) return;
    await this.#looks.all([name], () => this.#look(name));
    if (!this.#absent.has(name)) return;
    const [facts] = await this.context.cluster.describe([name], true);
    if (facts && mayBeOnItsWay(facts)) await this.#awaitBirths([name]);
  }

  /** For when others have had the cluster meanwhile. */
  forgetAll(): void {
    this.#present.clear();
  }

  /** Resolves when no topic is being made. */
  settled(): Promise<unknown> {
    return Promise.all([this.#births.ended(), this.#creations.ended()]);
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

  /**
   * KRaft calls a topic unknown while it makes it, at which kafkajs gives up. A service would meet that at each run,
   * since each removes its topics.
   */
  async #withNewborn(topics: readonly TopicFacts[], names: readonly string[]): Promise<TopicFacts[]> {
    await this.#awaitBirths(names);
    const { cluster } = this.context;
    const born = (await cluster.retrying(() => cluster.describe(names))).filter(isThere);
    return topics.map((topic) => {
      const facts = born.find(({ name }) => name === topic.name);
      return facts ? { ...facts, operations: topic.operations } : topic;
    });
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

  /** @param id Tells it from an earlier topic of the name, which a broker may still list. */
  async #claim(name: string, patience: number, id = NO_ID): Promise<void> {
    const { cluster } = this.context;
    for (const deadline = clock.now() + patience; clock.now() < deadline; await clock.sleep(LOOK_EVERY)) {
      const [facts] = await cluster.retrying(() => cluster.describe([name]));
      if (!facts || !isThere(facts) || (id !== NO_ID && id !== facts.id)) continue;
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
}
