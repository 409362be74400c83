import { atMost } from '../own/at-most';
import type { Cluster } from '../own/cluster';
import { check } from '../own/failures';
import { describeGroup, positionsOf } from '../own/group-admin';
import { ListGroups } from '../wire/apis/admin';
import { isOwnCommit, isOwnMember, type GroupNote, type Ledger } from './ledger';

/** A group that only keeps offsets has no type. */
const READING_TYPES = ['consumer', ''];

async function topicsOfOthers(cluster: Cluster, groupId: string, note?: GroupNote): Promise<string[]> {
  const [facts, positions] = await Promise.all([
    describeGroup(cluster, groupId),
    positionsOf(cluster, groupId),
  ]);
  return [
    ...(facts?.members ?? []).flatMap((member) => (note && isOwnMember(note, member) ? [] : member.topics)),
    ...positions.flatMap((position) => (note && isOwnCommit(note, position) ? [] : position.topic)),
  ];
}

async function topicsInUse(cluster: Cluster, ledger: Ledger): Promise<Set<string>> {
  const lists = await Promise.all(
    cluster.nodes.map(async ({ nodeId }) => {
      const { errorCode, groups } = await cluster.ask(ListGroups, {}, nodeId);
      check(errorCode, 'its list of groups');
      return groups.filter(({ protocolType }) => READING_TYPES.includes(protocolType));
    }),
  );
  const topics = lists
    .flat()
    .map(({ groupId }) => topicsOfOthers(cluster, groupId, ledger.groups.get(groupId)));
  return new Set((await Promise.all(topics)).flat());
}

/** Gives up a killed run's topics to the groups that have begun to read them. If that cannot be found out in time, all stay. */
export async function spareTopicsInUse(cluster: Cluster, ledger: Ledger, patience: number): Promise<void> {
  const made = [...ledger.topics].filter(([, { isMade }]) => isMade);
  if (made.length === 0) return;
  const inquiry = cluster.retrying(() => topicsInUse(cluster, ledger));
  const inUse = await atMost(patience, inquiry).catch(() => undefined);
  for (const [name, note] of made) if (inUse?.has(name) !== false) note.isMade = false;
}
