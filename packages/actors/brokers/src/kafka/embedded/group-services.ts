import { ListGroups } from '../wire/apis/admin';
import { DeleteGroups, DescribeGroups } from '../wire/apis/group-admin';
import { Heartbeat, JoinGroup, LeaveGroup, SyncGroup } from '../wire/apis/groups';
import type { Group } from './group';
import type { Groups } from './groups';
import { attempt, failure, outcomeOf, refuse, serve, type Service } from './service';

/** Kafka's defaults for `group.min.session.timeout.ms` and `group.max.session.timeout.ms`. */
const SESSION = { shortest: 6000, longest: 1_800_000 };

function passes(filter: readonly string[], value: string): boolean {
  return filter.length === 0 || filter.some((wanted) => wanted.toLowerCase() === value.toLowerCase());
}

function describe({ state, protocolType, protocolName, members }: Group) {
  const isStable = state === 'Stable';
  return {
    state,
    protocolType,
    protocolName: (isStable && protocolName) || '',
    members: [...members.values()].map((member) => ({
      memberId: member.id,
      instanceId: member.instanceId,
      clientId: member.clientId,
      clientHost: '/127.0.0.1',
      ...(isStable && { metadata: member.metadataFor(protocolName), assignment: member.assignment }),
    })),
  };
}

export function groupServices(groups: Groups): Service[] {
  const known = (id: string): Group =>
    groups.byId.get(id) ?? refuse(id ? 'UNKNOWN_MEMBER_ID' : 'INVALID_GROUP_ID');

  return [
    serve(JoinGroup, (request, caller) =>
      attempt(() => {
        const { groupId, memberId, sessionTimeoutMs } = request;
        if (sessionTimeoutMs < SESSION.shortest || sessionTimeoutMs > SESSION.longest)
          refuse('INVALID_SESSION_TIMEOUT');
        return (groupId && !memberId ? groups.open(groupId) : known(groupId)).join(request, caller);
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
        .map(([groupId, { protocolType, state }]) => ({ groupId, protocolType, state, type: 'classic' }))
        .filter(({ state, type }) => passes(states, state) && passes(types, type)),
    })),

    serve(DescribeGroups, ({ groupIds }, { version }) => ({
      groups: groupIds.map((groupId) => {
        const group = groups.byId.get(groupId);
        if (group) return { groupId, ...describe(group) };
        return {
          groupId,
          state: 'Dead',
          ...(version >= 6 && failure('GROUP_ID_NOT_FOUND', 'There is no such group.')),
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
