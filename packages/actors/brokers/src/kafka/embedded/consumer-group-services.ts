import { ConsumerGroupHeartbeat } from '../wire/apis/consumers';
import { ConsumerGroupDescribe } from '../wire/apis/group-admin';
import { ConsumerGroup } from './consumer-group';
import type { Groups } from './groups';
import type { Partition } from './partition';
import { attempt, CLIENT_HOST, failure, refuse, serve, type Service } from './service';
import { byTopic } from './topics';

/** In this protocol the broker sets the pace of a rebalance. Kafka's default is 5 s. */
const HEARTBEAT_INTERVAL = 100;
const CONSUMER_MEMBER = 1;

function listed(partitions: Iterable<Partition>): { topics: ReturnType<typeof byTopic> } {
  return { topics: byTopic(partitions) };
}

export function consumerGroupServices(groups: Groups): Service[] {
  return [
    serve(ConsumerGroupHeartbeat, (request, { clientId }) =>
      attempt(() => {
        const { groupId, memberEpoch } = request;
        if (groupId === '') refuse('INVALID_REQUEST', 'The group has no id.');
        const group = memberEpoch === 0 ? groups.forConsumer(groupId) : groups.byId.get(groupId);
        if (!(group instanceof ConsumerGroup)) refuse('UNKNOWN_MEMBER_ID');
        const { assigned, ...identity } = group.beat(request, clientId ?? '');
        return {
          ...identity,
          heartbeatIntervalMs: HEARTBEAT_INTERVAL,
          assignment: assigned && listed(assigned),
        };
      }),
    ),

    serve(ConsumerGroupDescribe, ({ groupIds }) => ({
      groups: groupIds.map((groupId) => {
        const group = groups.byId.get(groupId);
        if (!(group instanceof ConsumerGroup))
          return {
            groupId,
            ...failure('GROUP_ID_NOT_FOUND', 'There is no such group of the consumer protocol.'),
          };
        const { state, epoch, assignor } = group;
        const members = [...group.members].map(([memberId, member]) => ({
          memberId,
          instanceId: member.instanceId,
          memberEpoch: member.epoch,
          memberType: CONSUMER_MEMBER,
          clientId: member.clientId,
          clientHost: CLIENT_HOST,
          topics: member.topicNames,
          topicPattern: member.pattern?.text,
          assignment: listed(member.assigned),
          targetAssignment: listed(member.target),
        }));
        return { groupId, state, groupEpoch: epoch, assignmentEpoch: epoch, assignor, members };
      }),
    })),
  ];
}
