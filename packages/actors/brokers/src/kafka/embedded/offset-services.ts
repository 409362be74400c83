import type { RequestOf } from '../wire/api';
import { OffsetCommit, OffsetFetch } from '../wire/apis/offsets';
import { TxnOffsetCommit } from '../wire/apis/transactions';
import type { Group, Groups, Position } from './groups';
import { Partition } from './partition';
import {
  attempt,
  failure,
  perPartition,
  refuse,
  serve,
  type ErrorName,
  type Reply,
  type ReplyItem,
  type Service,
} from './service';
import { byTopic, type Topics } from './topics';
import { NEWEST_TRANSACTION_VERSION } from './transaction-services';
import type { Transactions } from './transactions';

/** Kafka's default for `offset.metadata.max.bytes`. */
const LONGEST_METADATA = 4096;
const NO_POSITION: Position = { offset: -1, leaderEpoch: -1, metadata: '' };

type Commit = RequestOf<typeof OffsetCommit> | RequestOf<typeof TxnOffsetCommit>;
type Wanted = RequestOf<typeof OffsetFetch>['topics'];

export function offsetServices(topics: Topics, groups: Groups, transactions: Transactions): Service[] {
  function groupFor({ groupId, generation }: Commit, ifMissing: ErrorName): Group {
    return groups.byId.get(groupId) ?? (generation < 0 ? groups.forClassic(groupId) : refuse(ifMissing));
  }

  /** @param destination Checks the client, and gives the place for its offsets. */
  function commit(request: Commit, destination: () => Map<Partition, Position>): Reply<typeof OffsetCommit> {
    const positions = attempt(destination);
    return {
      topics: perPartition(request.topics, (name, { partition: index, offset, leaderEpoch, metadata }) => {
        const partition = topics.partition(name, index);
        if ('errorCode' in positions) return positions;
        if ((metadata?.length ?? 0) > LONGEST_METADATA) refuse('OFFSET_METADATA_TOO_LARGE');
        positions.set(partition, { offset, leaderEpoch, metadata: metadata ?? '' });
        return {};
      }),
    };
  }

  function fetch(
    groupId: string,
    wanted: Wanted,
    requireStable: boolean,
  ): ReplyItem<typeof OffsetFetch, 'topics'>[] {
    const offsets = groups.offsetsOf(groupId);
    const everything = byTopic([...offsets.committed.keys()].filter(({ isDeleted }) => !isDeleted));
    return perPartition(wanted ?? everything, (name, index) => {
      const partition = attempt(() => topics.partition(name, index));
      if (!(partition instanceof Partition)) return NO_POSITION;
      if (requireStable && offsets.isStaged(partition))
        return { ...NO_POSITION, ...failure('UNSTABLE_OFFSET_COMMIT') };
      return offsets.committed.get(partition) ?? NO_POSITION;
    });
  }

  return [
    serve(OffsetCommit, (request, { version }) =>
      commit(request, () => {
        const { groupId, generation } = request;
        const group = groupFor(request, version >= 9 ? 'GROUP_ID_NOT_FOUND' : 'ILLEGAL_GENERATION');
        // While a group has no members, anybody may commit for it.
        if (generation >= 0 || group.state !== 'Empty') group.checkCommit(request, false);
        return groups.offsetsOf(groupId).committed;
      }),
    ),

    serve(
      TxnOffsetCommit,
      (request, { version }) =>
        commit(request, () => {
          const { groupId, generation, memberId, producerId } = request;
          const offsets = groups.offsetsOf(groupId);
          transactions.checkPart(request, offsets, version >= 4);
          const group = groupFor(request, 'ILLEGAL_GENERATION');
          if (generation >= 0 || memberId !== '') group.checkCommit(request, true);
          return offsets.stagedBy(producerId);
        }),
      NEWEST_TRANSACTION_VERSION,
    ),

    serve(OffsetFetch, ({ groupId, topics: wanted, groups: several, requireStable }, { version }) =>
      version < 8
        ? { topics: fetch(groupId, wanted, requireStable) }
        : {
            groups: several.map((one) => ({
              groupId: one.groupId,
              topics: fetch(one.groupId, one.topics, requireStable),
            })),
          },
    ),
  ];
}
