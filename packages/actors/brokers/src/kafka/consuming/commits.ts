import { follow, type Follower, type Plan } from '../tap/follower';
import type { RequestOf, ResponseOf } from '../wire/api';
import { OffsetCommit } from '../wire/apis/offsets';
import { EndTxn, TxnOffsetCommit } from '../wire/apis/transactions';
import { ERRORS } from '../wire/error-codes';
import type { Cursor } from './cursor';
import type { Group } from './group';
import type { Caller } from './member';
import type { Roster } from './roster';

type Commit = Pick<RequestOf<typeof OffsetCommit>, 'groupId' | 'generation' | 'topics'>;
type Offsets = (readonly [cursor: Cursor, offset: number])[];

/** The group of that name, and any consumer of the service that has assigned itself partitions and commits in it. */
function groupsOf(roster: Roster, caller: Caller, commit: Commit, isTransactional: boolean): Group[] {
  const { groupId, generation, topics } = commit;
  const named = roster.find(groupId);
  const loners = (generation >= 0 ? [] : roster.members).filter(
    (one) =>
      one.membership === 'none' &&
      (isTransactional ? one.party === caller.connection.party : one.mayBe(caller)) &&
      one.group.cursors.all.some(({ book }) => topics.some(({ name }) => name === book.topic)),
  );
  const own = loners.filter(({ group }) => group.id === groupId);
  const nameless = own.length > 0 || named ? undefined : loners.find(({ group }) => group.id === undefined);
  if (nameless) nameless.group.id = nameless.receiver.group = groupId;
  return [named, nameless?.group, ...own.map(({ group }) => group)].filter((group) => group !== undefined);
}

function accepted(group: Group, { topics }: Commit, response: ResponseOf<typeof OffsetCommit>): Offsets {
  const refused = new Set(
    response.topics.flatMap(({ name, partitions }) =>
      partitions
        .filter(({ errorCode }) => errorCode !== ERRORS.NONE)
        .map(({ partition }) => `${name}/${partition}`),
    ),
  );
  return topics
    .flatMap(({ name, partitions }) =>
      partitions.map(({ partition, offset }) => [group.cursors.at(name, partition), offset] as const),
    )
    .filter(([cursor]) => !refused.has(cursor.name));
}

function acknowledge(group: Group, offsets: Offsets, isTransactional: boolean): void {
  for (const [cursor, offset] of offsets) cursor.commit(offset);
  const leavesSome = group.cursors.all.some(({ lastUncommitted }) => lastUncommitted >= 0);
  group.work.committed(isTransactional, leavesSome);
}

/** A commit acknowledges every delivery below it. In a transaction, it does so when that is committed. */
export function commits(roster: Roster): Follower[] {
  const inTransactions = new Map<string, { epoch: number; group: Group; offsets: Offsets }[]>();

  /** No wait for these groups runs out while the broker has the request. */
  const underWay = <Response>(
    groups: readonly Group[],
    onResponse: (response: Response) => void,
  ): Plan<never, Response> => {
    const ends = groups.map(({ work }) => work.beginCommit());
    const onLost = (): void => {
      for (const end of ends) end();
      for (const group of groups) group.review();
    };
    return {
      outlivesService: true,
      onLost,
      onResponse(response: Response): void {
        onResponse(response);
        onLost();
      },
    };
  };

  return [
    follow(OffsetCommit, {
      plan(call) {
        const groups = groupsOf(roster, call, call.request, false);
        return underWay(groups, (response) => {
          for (const group of groups) acknowledge(group, accepted(group, call.request, response), false);
        });
      },
    }),
    follow(TxnOffsetCommit, {
      plan(call) {
        const { transactionalId, producerEpoch: epoch } = call.request;
        const groups = groupsOf(roster, call, call.request, true);
        return underWay(groups, (response) => {
          const earlier = (inTransactions.get(transactionalId) ?? []).filter((one) => one.epoch === epoch);
          const added = groups.map((group) => ({
            epoch,
            group,
            offsets: accepted(group, call.request, response),
          }));
          inTransactions.set(transactionalId, [...earlier, ...added]);
        });
      },
    }),
    follow(EndTxn, {
      plan({ request: { transactionalId, producerEpoch, isCommitted } }) {
        const parts = (inTransactions.get(transactionalId) ?? []).filter(
          ({ epoch }) => epoch === producerEpoch,
        );
        return underWay(
          parts.map(({ group }) => group),
          ({ errorCode }) => {
            if (errorCode !== ERRORS.NONE || parts.length === 0) return;
            inTransactions.delete(transactionalId);
            if (isCommitted) for (const { group, offsets } of parts) acknowledge(group, offsets, true);
          },
        );
      },
    }),
  ];
}
