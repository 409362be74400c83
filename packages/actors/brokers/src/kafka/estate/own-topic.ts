import { clock, UsageError } from '@rehearsal/support';
import type { Cluster } from '../own/cluster';
import { check, isRefusal, Refusal } from '../own/failures';
import { batchesAt, EDGES, offsetAt } from '../own/reading';
import { Produce } from '../wire/apis/records';
import { CreateTopics } from '../wire/apis/topics';
import { endOf, NO_PRODUCER, recordsOf, writeBatch } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';

/** Our topics, and what they are made with. The first setting of each is the one that a broker's policy must allow. */
export const OWN_TOPICS = {
  'rehearsal.turns': { 'cleanup.policy': 'delete', 'retention.ms': '3600000' },
  'rehearsal.ledger': { 'cleanup.policy': 'compact', 'segment.bytes': String(2 ** 22) },
};

const GZIP = 1;
const ALL_REPLICAS = -1;
const PATIENCE = 30_000;
const LARGEST_NOTE = 2 ** 26;

export interface Note {
  readonly key: string;
  /** Null for the end of the key. */
  readonly value: string | null;
  readonly time: number;
}

/** Says which right is missing, if that is what the error means. */
export function explainDenial(error: unknown, purpose: string, rights: string): unknown {
  const { TOPIC_AUTHORIZATION_FAILED, GROUP_AUTHORIZATION_FAILED, CLUSTER_AUTHORIZATION_FAILED } = ERRORS;
  if (!isRefusal(error, TOPIC_AUTHORIZATION_FAILED, GROUP_AUTHORIZATION_FAILED, CLUSTER_AUTHORIZATION_FAILED))
    return error;
  return new UsageError(
    `Rehearsal asked Kafka to ${purpose}, but ${error.message}. Give the URL's user ${rights}, or set isolate: false.`,
  );
}

/** A topic under `rehearsal.`, of which we use the first partition. */
export class OwnTopic {
  readonly #place: { topic: string; partition: number };
  #leader: number | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly name: keyof typeof OWN_TOPICS,
  ) {
    this.#place = { topic: name, partition: 0 };
  }

  async ensure(): Promise<void> {
    const [facts] = await this.cluster.describe([this.name]);
    if (facts?.errorCode !== ERRORS.UNKNOWN_TOPIC_OR_PARTITION) return;
    const settings = Object.entries({ ...OWN_TOPICS[this.name], 'message.timestamp.type': 'LogAppendTime' });
    await this.#create(settings).catch((error: unknown) => {
      if (!isRefusal(error, ERRORS.POLICY_VIOLATION, ERRORS.INVALID_CONFIG)) throw error;
      return this.#create(settings.slice(0, 1));
    });
  }

  /**
   * Resolves to the offset. It is sent at once where that is possible, since the process may be about to die.
   * @param value Called for each attempt, so that a late one does not bring back what is out of date.
   */
  async append(key: string, value: () => string | null): Promise<number> {
    const attempt = async (leader: number): Promise<number> => {
      const partitions = [{ partition: 0, records: batchOf(key, value()) }];
      const request = { acks: ALL_REPLICAS, timeoutMs: PATIENCE, topics: [{ name: this.name, partitions }] };
      const answer = (await this.cluster.ask(Produce, request, leader)).topics[0]?.partitions[0];
      check(answer?.errorCode, `the topic "${this.name}"`);
      this.#leader = leader;
      return answer?.baseOffset ?? 0;
    };
    const offset =
      this.#leader === undefined ? undefined : await attempt(this.#leader).catch(() => undefined);
    return (
      offset ??
      this.cluster.retryingAt(this.name, async () => attempt(await this.cluster.leaderOf(this.name, 0)))
    );
  }

  /** Where the last so many notes begin. */
  async startOfLast(count: number): Promise<number> {
    const [start = 0, end = 0] = await Promise.all(
      [EDGES.start, EDGES.end].map((edge) => offsetAt(this.cluster, this.#place, edge)),
    );
    return Math.max(start, end - count);
  }

  /** All from the offset to the end, and that end. */
  async read(from: number): Promise<{ notes: Note[]; end: number }> {
    const notes: Note[] = [];
    let end = from;
    for await (const batch of batchesAt(this.cluster, this.#place, from)) {
      for (const { key, value } of recordsOf(batch, LARGEST_NOTE))
        notes.push({ key: String(key), value: value && String(value), time: batch.maxTimestamp });
      end = endOf(batch);
    }
    return { notes, end };
  }

  #create(settings: readonly (readonly [string, string])[]): Promise<void> {
    const { cluster, name } = this;
    return cluster.retrying(async () => {
      const hasDefaults = ((await cluster.versionOf(CreateTopics)) ?? 0) >= 4;
      const replicationFactor = hasDefaults ? -1 : Math.min(cluster.nodes.length, 3);
      const configs = settings.map(([name, value]) => ({ name, value }));
      const topics = [{ name, partitionCount: 1, replicationFactor, configs }];
      const [answer] = (await cluster.askController(CreateTopics, { topics, timeoutMs: PATIENCE })).topics;
      if (answer?.errorCode && answer.errorCode !== ERRORS.TOPIC_ALREADY_EXISTS)
        throw new Refusal(answer.errorCode, `the topic "${name}"`, answer.errorMessage);
    });
  }
}

function batchOf(key: string, value: string | null): Buffer {
  const now = Math.round(clock.now());
  const head = { baseOffset: 0, leaderEpoch: -1, attributes: GZIP, lastOffsetDelta: 0 };
  const record = { key: Buffer.from(key), value: value === null ? null : Buffer.from(value), headers: [] };
  return writeBatch({ ...head, ...NO_PRODUCER, baseTimestamp: now, maxTimestamp: now }, [
    { ...record, timestampDelta: 0, offsetDelta: 0 },
  ]);
}
