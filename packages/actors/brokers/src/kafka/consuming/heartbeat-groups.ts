import { follow, type Follower } from '../tap/follower';
import { Metadata } from '../wire/apis/cluster';
import { ConsumerGroupHeartbeat, LEAVING_EPOCH } from '../wire/apis/consumers';
import { ERRORS } from '../wire/error-codes';
import type { Cluster } from '../own/cluster';
import { heed } from './classic-groups';
import type { Roster } from './roster';

/** A member hears of its partitions only at a heartbeat, and Kafka has it wait five seconds for each. */
const HEARTBEAT_INTERVAL = 100;

/** The broker matches whole names, in RE2's syntax. Undefined for what JavaScript has no word for. */
function patternOf(regex: string): RegExp | undefined {
  const source = regex
    .replace(/\\Q(.*?)(?:\\E|$)/g, (_all, text: string) => text.replace(/\W/g, '\\$&'))
    .replaceAll('(?P<', '(?<')
    .replace(/^\(\?i\)/, '');
  try {
    return regex === '' ? undefined : new RegExp(`^(?:${source})$`, regex.startsWith('(?i)') ? 'i' : '');
  } catch {
    return undefined;
  }
}

/** Follows the groups of the consumer protocol, whose partitions the broker assigns. */
export function heartbeatGroups(roster: Roster, cluster: Cluster): Follower[] {
  const names = new Map<string, string>();
  const learnNames = async (): Promise<void> => {
    const { topics } = await cluster.ask(Metadata, { topics: null });
    for (const { id, name } of topics) if (name !== null) names.set(id, name);
  };
  const heartbeat = follow(ConsumerGroupHeartbeat, {
    plan(call) {
      const { groupId, memberId, memberEpoch, topicNames, topicRegex } = call.request;
      const member =
        memberEpoch === 0 ? roster.admit(call, 'consumer', call.request) : roster.member(groupId, memberId);
      if (member === undefined) return;
      const { group } = member;
      if (memberEpoch === LEAVING_EPOCH) return group.remove(member);
      if (memberEpoch < 0) return group.oust(member, false);
      member.uses(call.connection);
      member.topics = topicNames ?? member.topics;
      if (topicRegex !== null) member.pattern = patternOf(topicRegex);
      if (topicNames !== null || topicRegex !== null) roster.subscribed(member);
      return {
        async onResponse(response) {
          const { errorCode, assignment, heartbeatIntervalMs } = response;
          if (errorCode !== ERRORS.NONE) return heed(member, errorCode);
          member.id = response.memberId ?? member.id;
          if (assignment) {
            if (assignment.topics.some(({ id }) => !names.has(id))) await learnNames().catch(() => undefined);
            const cursors = assignment.topics.flatMap(({ id, partitions }) => {
              const name = names.get(id);
              return name === undefined
                ? []
                : partitions.map((partition) => group.cursors.at(name, partition));
            });
            await roster.assignInTurn(member, cursors);
          }
          return { ...response, heartbeatIntervalMs: Math.min(heartbeatIntervalMs, HEARTBEAT_INTERVAL) };
        },
      };
    },
  });
  return [heartbeat];
}
