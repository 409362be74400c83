import { follow, type Follower } from '../tap/follower';
import { readAssignment, readSubscription } from '../wire/apis/consumers';
import { Heartbeat, JoinGroup, LeaveGroup, SyncGroup } from '../wire/apis/groups';
import { ERRORS } from '../wire/error-codes';
import type { Roster } from './roster';
import type { GroupMember } from './group';

/** kafkajs names no software, but is alone in calling its assigner this. */
const KAFKAJS_ASSIGNER = 'RoundRobinAssigner';

const FINAL: readonly number[] = [
  ERRORS.INCONSISTENT_GROUP_PROTOCOL,
  ERRORS.INVALID_GROUP_ID,
  ERRORS.INVALID_SESSION_TIMEOUT,
  ERRORS.GROUP_AUTHORIZATION_FAILED,
  ERRORS.TOPIC_AUTHORIZATION_FAILED,
  ERRORS.FENCED_INSTANCE_ID,
  ERRORS.UNSUPPORTED_VERSION,
  ERRORS.INVALID_REQUEST,
];

/** A new Kafka says these while it sets up its offsets. Java's client then hangs up, and looks for the coordinator again. */
const ELSEWHERE: readonly number[] = [ERRORS.NOT_COORDINATOR, ERRORS.COORDINATOR_NOT_AVAILABLE];

/** Acts on what a coordinator's error says of the member. */
export function heed(member: GroupMember, errorCode: number): void {
  const { group } = member;
  if (FINAL.includes(errorCode)) group.remove(member);
  else if (ELSEWHERE.includes(errorCode)) member.expectBack();
  else if (errorCode === ERRORS.UNKNOWN_MEMBER_ID || errorCode === ERRORS.FENCED_MEMBER_EPOCH)
    group.oust(member, true);
  else if (errorCode === ERRORS.REBALANCE_IN_PROGRESS || errorCode === ERRORS.ILLEGAL_GENERATION) {
    if (member.state === 'stable') member.state = 'joining';
    group.review();
  }
}

/** Follows the groups whose members join, and are given their partitions by one of them. */
export function classicGroups(roster: Roster): Follower[] {
  const join = follow(JoinGroup, {
    plan(call) {
      const { protocolType, protocols } = call.request;
      // Kafka Connect and schema registries form groups that consume nothing.
      if (protocolType !== 'consumer' || protocols[0] === undefined) return;
      const member = roster.admit(call, 'classic', call.request);
      member.topics = readSubscription(protocols[0].metadata);
      if (protocols.some(({ name }) => name === KAFKAJS_ASSIGNER)) member.pace = 'in turn';
      roster.subscribed(member);
      return {
        onResponse({ errorCode, memberId, leader, members }) {
          member.id = memberId || member.id;
          if (errorCode !== ERRORS.NONE) return heed(member, errorCode);
          const isOurs = (id: string): boolean => roster.member(call.request.groupId, id) !== undefined;
          if (leader === memberId) member.group.memberIds = members.map((one) => one.memberId);
          else if (!isOurs(leader) && !member.group.memberIds.includes(leader))
            member.group.memberIds = [leader];
        },
      };
    },
  });
  const sync = follow(SyncGroup, {
    plan({ request: { groupId, memberId } }) {
      const member = roster.member(groupId, memberId);
      if (member === undefined) return;
      const { group } = member;
      return {
        async onResponse({ errorCode, assignment }) {
          if (errorCode !== ERRORS.NONE) return heed(member, errorCode);
          group.hasStrangers = group.memberIds.some((id) => roster.member(groupId, id) === undefined);
          const cursors = readAssignment(assignment).flatMap(({ name, partitions }) =>
            partitions.map((partition) => group.cursors.at(name, partition)),
          );
          await roster.assignInTurn(member, cursors);
        },
      };
    },
  });
  const heartbeat = follow(Heartbeat, {
    plan({ request, connection }) {
      const member = roster.member(request.groupId, request.memberId);
      member?.uses(connection);
      member?.group.review();
      return member && { onResponse: ({ errorCode }) => heed(member, errorCode) };
    },
  });
  const leave = follow(LeaveGroup, {
    plan({ request, connection }) {
      const group = roster.find(request.groupId);
      const leavers = [{ memberId: request.memberId, instanceId: null }, ...request.members];
      for (const member of group?.members ?? []) {
        const isNamed = leavers.some(({ memberId, instanceId }) =>
          memberId === '' ? instanceId !== null && instanceId === member.instanceId : memberId === member.id,
        );
        // An admin client may remove a member that then joins again.
        if (isNamed && member.party === connection.party) group?.remove(member);
        else if (isNamed) group?.oust(member, member.isLive);
      }
    },
  });
  return [join, sync, heartbeat, leave];
}
