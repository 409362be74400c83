import { clock } from '@rehearsal/support';
import type { Api, ResponseOf } from '../wire/api';
import { FindCoordinator, Metadata } from '../wire/apis/cluster';
import { ERRORS } from '../wire/error-codes';
import { uuid, type Draft } from '../wire/fields';
import { Dialler, type DialSettings, type KafkaNode } from './dialler';
import { check, Disconnection, isPassing, isRefusal, Refusal } from './failures';
import { Lane } from './lane';

export type TopicFacts = ResponseOf<typeof Metadata>['topics'][number];

export interface Place {
  readonly topic: string;
  readonly partition: number;
}

/** That of every topic before Kafka 2.8. */
export const NO_ID = uuid.empty;
export const isThere = ({ partitions }: TopicFacts): boolean => partitions.length > 0;

const KEY_TYPES = { group: 0, transaction: 1 };
const PAUSES = { first: 5, longest: 200 };
/** So that our error, which has the broker's reason, comes before that of the timeout. */
const PART_OF_TIMEOUT = 0.9;

/** Our own connections to the brokers, which no tap reads. */
export class Cluster {
  /** As the cluster last advertised them. */
  nodes: readonly KafkaNode[] = [];
  #controllerId = -1;
  #dialler: Dialler | undefined;
  readonly #lanes = new Map<number | undefined, Lane>();
  readonly #topics = new Map<string, TopicFacts>();
  readonly #coordinators = new Map<string, number>();

  constructor(private readonly settings: DialSettings) {}

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    this.close();
    const dialler = (this.#dialler = new Dialler(url, this.settings));
    await this.#laneTo(undefined).connection();
    await this.describe([]).catch((error: unknown) => {
      if (!(error instanceof Disconnection) || url.username) throw error;
      throw new Error('it hung up, as it does when it wants a login, which is user:password@ in the URL');
    });
    void this.#watch(dialler, onLoss);
  }

  /**
   * In the newest version that both sides know, and only once. Requests to one node keep their order, and wait for
   * each other. It is for the caller to look at error codes.
   */
  ask<Request, Response>(
    api: Api<Request, Response>,
    request: Draft<Request>,
    nodeId?: number,
  ): Promise<Response> {
    return this.#laneTo(nodeId).ask(api, request);
  }

  /** The version that `ask` would use, if any. */
  async versionOf(api: Api): Promise<number | undefined> {
    return (await this.#laneTo(undefined).connection()).versionOf(api);
  }

  /** Repeats the work, with leaders and coordinators looked up afresh, while it fails in a way that may pass. */
  async retrying<Result>(work: () => Promise<Result>, mayPass = isPassing): Promise<Result> {
    const dialler = this.#dialler;
    const deadline = clock.now() + this.settings.timeout * PART_OF_TIMEOUT;
    for (let wait = PAUSES.first; ; wait = Math.min(wait * 2, PAUSES.longest)) {
      try {
        return await work();
      } catch (error) {
        if (!mayPass(error) || clock.now() + wait > deadline || !dialler?.isOpen) throw error;
        this.#topics.clear();
        this.#coordinators.clear();
        await clock.sleep(wait);
        if (isRefusal(error, ERRORS.NOT_CONTROLLER)) await this.describe([]);
      }
    }
  }

  /** What a broker says of the topics just now, each with its error code. */
  async describe(topics: readonly string[], mayCreate = false): Promise<TopicFacts[]> {
    const request = { topics: topics.map((name) => ({ name })), allowAutoTopicCreation: mayCreate };
    const answer = await this.ask(Metadata, request);
    if (answer.brokers.length > 0) this.nodes = answer.brokers;
    this.#controllerId = answer.controllerId;
    return answer.topics;
  }

  /** How many it has. A topic that is not there is made, if the broker makes topics automatically. */
  async partitionsOf(topic: string): Promise<number> {
    return (await this.retryingAt(topic, () => this.#factsOf(topic))).partitions.length;
  }

  /** The node's id. It is remembered until `retrying` meets a failure. */
  leaderOf(topic: string, partition: number): Promise<number> {
    return this.retryingAt(topic, async () => {
      const find = ({ partitions }: TopicFacts): number | undefined =>
        partitions.find((one) => one.partition === partition)?.leaderId;
      const known = find(await this.#factsOf(topic));
      if (known === undefined) this.#topics.delete(topic);
      const leader = known ?? find(await this.#factsOf(topic));
      if (leader === undefined) throw new Error(`the topic "${topic}" has no partition ${partition}`);
      if (leader < 0) throw new Refusal(ERRORS.LEADER_NOT_AVAILABLE, `the topic "${topic}"`);
      return leader;
    });
  }

  /** Asks until the code that `errorOf` finds is none, and throws a `Refusal` for one that will not pass. */
  askLeader<Request, Response>(
    { topic, partition }: Place,
    api: Api<Request, Response>,
    request: Draft<Request>,
    errorOf: (response: Response) => number | undefined,
  ): Promise<Response> {
    return this.retryingAt(topic, async () => {
      const response = await this.ask(api, request, await this.leaderOf(topic, partition));
      check(errorOf(response), `the topic "${topic}"`);
      return response;
    });
  }

  /** The node's id. */
  coordinatorOf(key: string, kind: keyof typeof KEY_TYPES = 'group'): Promise<number> {
    return this.retrying(async () => {
      const known = this.#coordinators.get(`${kind} ${key}`);
      if (known !== undefined) return known;
      const answer = await this.ask(FindCoordinator, { key, keys: [key], keyType: KEY_TYPES[kind] });
      const { errorCode, nodeId, host, port } = answer.coordinators[0] ?? answer;
      check(errorCode, `the ${kind} "${key}"`);
      this.nodes = [...this.nodes.filter((node) => node.nodeId !== nodeId), { nodeId, host, port }];
      this.#coordinators.set(`${kind} ${key}`, nodeId);
      return nodeId;
    });
  }

  /** As `askLeader`. */
  askCoordinator<Request, Response>(
    groupId: string,
    api: Api<Request, Response>,
    request: Draft<Request>,
    errorOf: (response: Response) => number | undefined,
  ): Promise<Response> {
    return this.retrying(async () => {
      const response = await this.ask(api, request, await this.coordinatorOf(groupId));
      check(errorOf(response), `the group "${groupId}"`);
      return response;
    });
  }

  /** For making and deleting topics, which with ZooKeeper no other node does. */
  askController<Request, Response>(api: Api<Request, Response>, request: Draft<Request>): Promise<Response> {
    const isListed = this.nodes.some(({ nodeId }) => nodeId === this.#controllerId);
    return this.ask(api, request, isListed ? this.#controllerId : undefined);
  }

  /** For when a topic has been deleted, or given more partitions. */
  forgetTopic(topic: string): void {
    this.#topics.delete(topic);
  }

  close(): void {
    this.#dialler?.close();
    for (const known of [this.#lanes, this.#topics, this.#coordinators]) known.clear();
  }

  /** As `retrying`, and allows for a topic that is being made, which is unknown for a moment. */
  retryingAt<Result>(topic: string, work: () => Promise<Result>): Promise<Result> {
    const isUnknown = (error: unknown): boolean => isRefusal(error, ERRORS.UNKNOWN_TOPIC_OR_PARTITION);
    return this.retrying(work, (error) => isPassing(error) || isUnknown(error)).catch((error: unknown) => {
      if (!isUnknown(error)) throw error;
      throw new Error(`it has no topic "${topic}", and did not make it automatically`, { cause: error });
    });
  }

  async #factsOf(topic: string): Promise<TopicFacts> {
    const facts = this.#topics.get(topic) ?? (await this.describe([topic], true))[0];
    check(facts?.errorCode, `the topic "${topic}"`);
    if (!facts?.partitions.length) throw new Refusal(ERRORS.LEADER_NOT_AVAILABLE, `the topic "${topic}"`);
    this.#topics.set(topic, facts);
    return facts;
  }

  #laneTo(nodeId: number | undefined): Lane {
    const dialler = this.#dialler;
    const lane =
      this.#lanes.get(nodeId) ??
      new Lane(async () => {
        if (!dialler) throw new Error('it has not been connected to');
        if (nodeId === undefined) return dialler.openAny(this.nodes.length > 1 ? this.nodes : []);
        if (!this.nodes.some((node) => node.nodeId === nodeId)) await this.describe([]);
        const node = this.nodes.find((one) => one.nodeId === nodeId);
        if (!node) throw new Disconnection(`it has no node ${nodeId}`);
        // A lone broker is where the URL says, whatever name it has within its container: here, that may be another Kafka's.
        return this.nodes.length === 1 ? dialler.openAny([]) : dialler.openNode(node);
      });
    this.#lanes.set(nodeId, lane);
    return lane;
  }

  /** Brokers close idle connections, and nodes restart. The cluster is lost only when no node lets us in again. */
  async #watch(dialler: Dialler, onLoss: (cause: unknown) => void): Promise<void> {
    try {
      while (dialler.isOpen) {
        await (
          await this.#laneTo(undefined).connection()
        ).closed;
        if (dialler.isOpen) await clock.sleep(PAUSES.first);
      }
    } catch (error) {
      if (!dialler.isOpen) return;
      onLoss(error);
      dialler.close();
    }
  }
}
