import { ListGroups } from '../wire/apis/admin';
import { DeleteGroups, DescribeGroups } from '../wire/apis/group-admin';
import { Heartbeat, JoinGroup, LeaveGroup, SyncGroup } from '../wire/apis/groups';
import { ClassicGroup } from './classic-group';
import type { Groups } from './groups';
import {
  attempt,
  CLIENT_HOST,
  failure,
  outcomeOf,
  refuse,
  serve,
  type ReplyItem,
  type Service,
} from './service';

function passes(filter: readonly string[], value: string): boolean {
  return filter.length === 0 || filter.some((wanted) => wanted.toLowerCase() === value.toLowerCase());
}

function describe({
  state,
  protocolType,
  protocolName,
  members,
}: ClassicGroup): ReplyItem<typeof DescribeGroups, 'groups'> {
  const isStable = state === 'Stable';
  return {
    state,
    protocolType,
    protocolName: (isStable && protocolName) || '',
    members: [...members.values()].map((member) => ({
      memberId: member.id,
      instanceId: member.instanceId,
      clientId: member.clientId,
      clientHost: CLIENT_HOST,
      ...(isStable && { metadata: member.metadataFor(protocolName), assignment: member.assignment }),
    })),
  };
}

export function groupServices(groups: Groups): Service[] {
  function known(id: string): ClassicGroup {
    const group = groups.byId.get(id);
    return group instanceof ClassicGroup ? group : refuse(id ? 'UNKNOWN_MEMBER_ID' : 'INVALID_GROUP_ID');
  }

  return [
    serve(JoinGroup, (request, caller) =>
      attempt(() => {
        const { groupId, memberId, sessionTimeoutMs } = request;
        // Kafka's default bounds of 6 s and 30 min are left out, since a service asks for what its own cluster allows.
        if (sessionTimeoutMs <= 0) refuse('INVALID_SESSION_TIMEOUT');
        return (groupId && !memberId ? groups.forClassic(groupId) : known(groupId)).join(request, caller);
      }),
    ),

    serve(SyncGroup, (request) => attempt(() => known(request.groupId).sync(request))),

    serve(Heartbeat, (request) =>
      outcomeOf(() => {
        const group = known(request.groupId);
        group.current(request);
        if (group.state === 'PreparingRebalance') refuse('REBALANCE_IN_PROGRESS');
      }),
    ),

    serve(LeaveGroup, ({ groupId, memberId, members }, { version }) =>
      version < 3
        ? outcomeOf(() => known(groupId).leave({ memberId, instanceId: null }))
        : {
            members: members.map((member) => ({
              ...member,
              ...outcomeOf(() => known(groupId).leave(member)),
            })),
          },
    ),

    serve(ListGroups, ({ states, types }) => ({
      groups: [...groups.byId]
        .map(([groupId, { protocolType, state, type }]) => ({ groupId, protocolType, state, type }))
        .filter(({ state, type }) => passes(states, state) && passes(types, type)),
    })),

    serve(DescribeGroups, ({ groupIds }, { version }) => ({
      groups: groupIds.map((groupId) => {
        const group = groups.byId.get(groupId);
        if (group instanceof ClassicGroup) return { groupId, ...describe(group) };
        return {
          groupId,
          state: 'Dead',
          ...(version >= 6 && failure('GROUP_ID_NOT_FOUND', 'There is no such classic group.')),
        };
      }),
    })),

    serve(DeleteGroups, ({ groupIds }) => ({
      groups: groupIds.map((groupId) => ({
        groupId,
        ...outcomeOf(() => {
          const { state } = groups.byId.get(groupId) ?? refuse('GROUP_ID_NOT_FOUND');
          if (state !== 'Empty') refuse('NON_EMPTY_GROUP');
          groups.delete(groupId);
        }),
      })),
    })),
  ];
}
