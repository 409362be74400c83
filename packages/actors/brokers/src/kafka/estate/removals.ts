import { UsageError } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import type { Place } from '../own/cluster';
import { positionsOf } from '../own/group-admin';
import { batchesAt, EDGES, offsetAt } from '../own/reading';
import { follow, type Follower } from '../tap/follower';
import type { Api } from '../wire/api';
import { DeleteRecords } from '../wire/apis/admin';
import { Metadata } from '../wire/apis/cluster';
import { DeleteGroups, OffsetDelete } from '../wire/apis/group-admin';
import { DeleteTopics } from '../wire/apis/topics';
import { ATTRIBUTES } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import type { Draft } from '../wire/fields';
import type { Ledger } from './ledger';
import { firstOutside } from './ranges';

const errorCode = ERRORS.POLICY_VIOLATION;

/** Refuses the requests that would delete records or offsets which no run has put there. */
export class Removals {
  readonly followers: Follower[] = [
    this.#guard(
      DeleteTopics,
      async ({ names, topics }) => {
        const all = await this.#namesOf(topics);
        for (const name of [...names, ...all]) await this.#checkRecords(name, () => Infinity);
      },
      ({ names, topics }) => ({
        topics: [...names.map((name) => ({ name })), ...topics].map((topic) => ({ ...topic, errorCode })),
      }),
    ),
    this.#guard(
      DeleteRecords,
      async ({ topics }) => {
        for (const { name, partitions } of topics)
          await this.#checkRecords(name, (partition) => {
            const offset = partitions.find((one) => one.partition === partition)?.offset ?? 0;
            return offset === EDGES.end ? Infinity : offset;
          });
      },
      ({ topics }) => ({ topics: topics.map(refusedPartitions) }),
    ),
    this.#guard(
      DeleteGroups,
      async ({ groupIds }) => {
        for (const groupId of groupIds) await this.#checkOffsets(groupId, () => true);
      },
      ({ groupIds }) => ({ groups: groupIds.map((groupId) => ({ groupId, errorCode })) }),
    ),
    this.#guard(
      OffsetDelete,
      ({ groupId, topics }) =>
        this.#checkOffsets(groupId, (topic) => topics.some(({ name }) => name === topic)),
      ({ topics }) => ({ errorCode, topics: topics.map(refusedPartitions) }),
    ),
  ];

  constructor(
    private readonly context: KafkaContext,
    private readonly ledger: Ledger,
  ) {}

  /** @param check Throws a `UsageError` that names what would be lost. */
  #guard<Request extends object, Response>(
    api: Api<Request, Response>,
    check: (request: Request) => Promise<void>,
    refusal: (request: Request) => NoInfer<Draft<Response>>,
  ): Follower {
    const allowed = new WeakSet<Request>();
    return follow(api, {
      vet: ({ request, connection }) =>
        check(request).then(
          () => allowed.add(request),
          (error: unknown) => {
            if (!(error instanceof UsageError)) throw error;
            const who = connection.party.service ?? 'A client';
            const advice =
              'Nothing was deleted. Delete it yourself, use another name or broker, or set isolate: false.';
            this.context.host.refuse(
              new UsageError(`${who} sent ${api.name} for ${error.message}. ${advice}`),
            );
          },
        ),
      plan: ({ request }) => (allowed.has(request) ? undefined : { answer: refusal(request) }),
    });
  }

  async #namesOf(topics: readonly { name: string | null; id: string }[]): Promise<string[]> {
    const { cluster } = this.context;
    const isById = topics.some(({ name }) => name === null);
    const known = isById
      ? (await cluster.retrying(() => cluster.ask(Metadata, { topics: null }))).topics
      : [];
    return topics.flatMap(({ name, id }) => name ?? known.find((one) => one.id === id)?.name ?? []);
  }

  /** @param endIn The offset up to which a partition would be emptied. */
  async #checkRecords(topic: string, endIn: (partition: number) => number): Promise<void> {
    if (this.ledger.topics.get(topic)?.isMade) return;
    const { cluster } = this.context;
    const [facts] = await cluster.retrying(() => cluster.describe([topic]));
    for (const { partition } of facts?.partitions ?? [])
      if ((await this.#firstOfOthers({ topic, partition })) < endIn(partition))
        throw new UsageError(`the topic "${topic}", which has records that no run has put there`);
  }

  async #firstOfOthers(place: Place): Promise<number> {
    const { cluster } = this.context;
    const ours = this.ledger.topics.get(place.topic)?.appended[place.partition];
    const from = firstOutside(ours, await offsetAt(cluster, place, EDGES.start));
    for await (const { attributes, baseOffset, lastOffsetDelta } of batchesAt(cluster, place, from)) {
      const offset = firstOutside(ours, Math.max(baseOffset, from));
      if (offset <= baseOffset + lastOffsetDelta && !(attributes & ATTRIBUTES.control)) return offset;
    }
    return Infinity;
  }

  async #checkOffsets(groupId: string, isAffected: (topic: string) => boolean): Promise<void> {
    const note = this.ledger.groups.get(groupId);
    const before = note ? note.before : await positionsOf(this.context.cluster, groupId);
    if (before?.some(({ topic }) => isAffected(topic)))
      throw new UsageError(`the group "${groupId}", which has offsets from before the run`);
  }
}

function refusedPartitions({ name, partitions }: { name: string; partitions: { partition: number }[] }): {
  name: string;
  partitions: { partition: number; errorCode: number }[];
} {
  return { name, partitions: partitions.map(({ partition }) => ({ partition, errorCode })) };
}
