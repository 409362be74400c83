import type { Library } from '../clients/driver';
import type { Change, Question } from './program';
import { EPOCH, type Session } from './session';

export async function administer(
  session: Session,
  action: (Question | Change) & { by: Library },
): Promise<unknown> {
  const { logs } = session;
  const admin = await session.admin(action.by);
  const ends = 'topic' in action ? logs.ends.get(action.topic) : undefined;
  // Clients ask again and again about a partition that is not there.
  if ('partition' in action && !(action.partition < (ends?.length ?? 0))) return 'skipped';

  switch (action.do) {
    case 'createTopic':
      await admin.createTopic(action.topic, action.partitions, action.config);
      return session.resize(action.topic, action.partitions);
    case 'growTopic':
      await admin.growTopic(action.topic, action.partitions);
      return session.resize(action.topic, action.partitions);
    case 'deleteTopic':
      await admin.deleteTopic(action.topic);
      return session.resize(action.topic, 0);
    case 'leaders':
      return (await admin.leaders(action.topic)).map((leader) => leader >= 0);
    case 'setting':
      return admin.setting(action.topic, action.name);
    case 'offsetAt': {
      const time =
        typeof action.time === 'number' ? EPOCH + action.time : { start: -2, end: -1 }[action.time];
      return admin.offsetAt(action.topic, action.partition, time);
    }
    case 'committed':
      return admin.committed(action.group, action.topic, action.partition);
    case 'setOffsets': {
      const { group, topic, partition } = action;
      // Past the end, what a consumer gets would depend on when it first fetches.
      const offsets = [{ topic, partition, offset: Math.min(action.offset, ends![partition]) }];
      await admin.setOffsets(group, offsets);
      return logs.commit(group, offsets);
    }
    case 'describeGroup':
      return admin.describeGroup(action.group);
    case 'deleteGroup':
      await admin.deleteGroup(action.group);
      return logs.commitsOf(action.group).clear();
  }
}
