import type { Cluster } from '../own/cluster';
import { Refusal, unlessGone } from '../own/failures';
import { describeGroup, dismiss, positionsOf, type Position } from '../own/group-admin';
import { DeleteGroups, OffsetDelete } from '../wire/apis/group-admin';
import { OffsetCommit } from '../wire/apis/offsets';
import { ERRORS } from '../wire/error-codes';
import { isOwnCommit, isOwnMember, type GroupNote, type Ledger } from './ledger';
import { firstOutside } from './ranges';

/** A member is not listed between being given its id and joining with it, but holds the group up. */
const LATEST_MEMBERS = 20;

/** Resolves to whether the group is there, with nobody in it. */
async function emptyGroup(cluster: Cluster, groupId: string, note: GroupNote): Promise<boolean> {
  const facts = await describeGroup(cluster, groupId);
  if (!facts || facts.isEmpty) return facts !== undefined;
  const ours = facts.members.filter((one) => isOwnMember(note, one));
  const unlisted =
    facts.members.length > 0 ? [] : note.memberIds.slice(-LATEST_MEMBERS).map((memberId) => ({ memberId }));
  for (const member of [...ours, ...unlisted]) await dismiss(cluster, groupId, facts, member);
  if (ours.length === facts.members.length)
    throw new Refusal(ERRORS.NON_EMPTY_GROUP, `the group "${groupId}"`);
  if (note.before && Object.keys(note.committed).length > 0)
    process.emitWarning(
      `Others have joined the Kafka group "${groupId}", so its offsets stay where a test's service left them.`,
    );
  return false;
}

export async function restoreGroup(
  cluster: Cluster,
  ledger: Ledger,
  groupId: string,
  note: GroupNote,
): Promise<void> {
  if (!(await emptyGroup(cluster, groupId, note))) return;
  const positions = await positionsOf(cluster, groupId, true);
  const ours = positions.filter((position) => isOwnCommit(note, position));
  if (!note.before && ours.length === positions.length) {
    await cluster.askCoordinator(groupId, DeleteGroups, { groupIds: [groupId] }, ({ groups }) =>
      unlessGone(groups[0]?.errorCode),
    );
    return;
  }
  const [moved, added]: [Position[], Position[]] = [[], []];
  for (const now of ours) {
    const before = note.before?.find(
      ({ topic, partition }) => topic === now.topic && partition === now.partition,
    );
    const appended = ledger.topics.get(now.topic)?.appended[now.partition];
    // Its real consumers are spared the records of tests that come next, and miss nothing else.
    if (before) moved.push({ ...before, offset: firstOutside(appended, before.offset) });
    else added.push(now);
  }
  const requestFor = (
    list: Position[],
  ): { groupId: string; topics: { name: string; partitions: Position[] }[] } => ({
    groupId,
    topics: [...new Set(list.map(({ topic }) => topic))].map((name) => ({
      name,
      partitions: list.filter(({ topic }) => topic === name),
    })),
  });
  const errorOf = (answer: {
    errorCode?: number;
    topics: { partitions: { errorCode: number }[] }[];
  }): number | undefined =>
    [answer, ...answer.topics.flatMap(({ partitions }) => partitions)]
      .map(({ errorCode }) => unlessGone(errorCode))
      .find(Boolean);
  if (moved.length > 0) await cluster.askCoordinator(groupId, OffsetCommit, requestFor(moved), errorOf);
  if (added.length === 0) return;
  if ((await cluster.versionOf(OffsetDelete)) !== undefined)
    await cluster.askCoordinator(groupId, OffsetDelete, requestFor(added), errorOf);
}
