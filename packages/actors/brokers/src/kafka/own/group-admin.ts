import { ConsumerGroupHeartbeat, LEAVING_EPOCH, readSubscription } from '../wire/apis/consumers';
import { ConsumerGroupDescribe, DescribeGroups } from '../wire/apis/group-admin';
import { LeaveGroup } from '../wire/apis/groups';
import { OffsetFetch } from '../wire/apis/offsets';
import { ERRORS } from '../wire/error-codes';
import type { Cluster, Place } from './cluster';

export interface Member {
  readonly memberId: string;
  readonly instanceId: string | null;
  readonly clientId: string;
  readonly clientHost: string;
  /** What it reads. A classic group does not say while it rebalances. */
  readonly topics: readonly string[];
}

export interface GroupFacts {
  readonly isClassic: boolean;
  readonly isEmpty: boolean;
  readonly members: readonly Member[];
}

export interface Position extends Place {
  readonly offset: number;
  readonly metadata: string | null;
}

const NO_SUCH_GROUP: number[] = [ERRORS.GROUP_ID_NOT_FOUND, ERRORS.UNSUPPORTED_VERSION];

function errorIn({ groups: [group] }: { groups: { errorCode: number }[] }): number | undefined {
  return group && !NO_SUCH_GROUP.includes(group.errorCode) ? group.errorCode : undefined;
}

/** Undefined if there is none, of either protocol. */
export async function describeGroup(cluster: Cluster, groupId: string): Promise<GroupFacts | undefined> {
  const request = { groupIds: [groupId] };
  const [classic] = (await cluster.askCoordinator(groupId, DescribeGroups, request, errorIn)).groups;
  const isClassic = classic?.errorCode === ERRORS.NONE && classic.state !== 'Dead';
  if (!isClassic && (await cluster.versionOf(ConsumerGroupDescribe)) === undefined) return undefined;
  const group = isClassic
    ? classic
    : (await cluster.askCoordinator(groupId, ConsumerGroupDescribe, request, errorIn)).groups[0];
  if (group?.errorCode !== ERRORS.NONE) return undefined;
  const members = group.members.map((member) => {
    if ('topics' in member)
      return { ...member, topics: [...member.topics, ...member.assignment.topics.map(({ name }) => name)] };
    return {
      ...member,
      topics: classic?.protocolType === 'consumer' ? readSubscription(member.metadata) : [],
    };
  });
  return { isClassic, isEmpty: group.state === 'Empty', members };
}

/** @param requireStable Waits for the transactions that have commits for the group. */
export async function positionsOf(
  cluster: Cluster,
  groupId: string,
  requireStable = false,
): Promise<Position[]> {
  const request = { groupId, groups: [{ groupId }], requireStable };
  const answer = await cluster.askCoordinator(groupId, OffsetFetch, request, (response) => {
    const { errorCode, topics } = response.groups[0] ?? response;
    return (
      errorCode || topics.flatMap(({ partitions }) => partitions).find((one) => one.errorCode)?.errorCode
    );
  });
  return (answer.groups[0] ?? answer).topics
    .flatMap(({ name: topic, partitions }) =>
      partitions.map(({ partition, offset, metadata }) => ({ topic, partition, offset, metadata })),
    )
    .filter(({ offset }) => offset >= 0);
}

/** Leaves the group in the name of a member, which need not be in it. */
export async function dismiss(
  cluster: Cluster,
  groupId: string,
  { isClassic }: Pick<GroupFacts, 'isClassic'>,
  { memberId, instanceId = null }: Partial<Member>,
): Promise<void> {
  const errorOf = ({ errorCode }: { errorCode: number }): number =>
    errorCode === ERRORS.UNKNOWN_MEMBER_ID ? ERRORS.NONE : errorCode;
  await (isClassic
    ? cluster.askCoordinator(
        groupId,
        LeaveGroup,
        { groupId, memberId, members: [{ memberId, instanceId }] },
        errorOf,
      )
    : cluster.askCoordinator(
        groupId,
        ConsumerGroupHeartbeat,
        { groupId, memberId, instanceId, memberEpoch: LEAVING_EPOCH },
        errorOf,
      ));
}
