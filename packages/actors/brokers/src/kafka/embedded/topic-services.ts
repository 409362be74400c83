import { CreatePartitions } from '../wire/apis/admin';
import { CreateTopics, DeleteTopics } from '../wire/apis/topics';
import { uuid } from '../wire/fields';
import { attempt, outcomeOf, refuse, serve, type Service } from './service';
import { TopicConfig } from './topic-config';
import { checkPartitionCount, type Topics } from './topics';

/** Any number of replicas is granted, since services ask for what their real cluster has. There is still one. */
export function topicServices(topics: Topics): Service[] {
  return [
    serve(CreateTopics, ({ topics: asked, validateOnly }) => ({
      topics: asked.map(({ name, partitionCount: stated, replicationFactor, assignments, configs }) => ({
        name,
        ...attempt(() => {
          if (asked.filter((other) => other.name === name).length > 1)
            refuse('INVALID_REQUEST', 'The request names the topic twice.');
          const partitionCount = stated === -1 ? assignments.length || 1 : stated;
          const topic = topics.draft(name, partitionCount);
          if (replicationFactor < 1 && replicationFactor !== -1)
            refuse(
              'INVALID_REPLICATION_FACTOR',
              `A topic needs at least 1 replica, not ${replicationFactor}.`,
            );
          topic.config = new TopicConfig(configs);
          if (!validateOnly) topics.add(topic);
          return { id: topic.id, partitionCount, replicationFactor: 1, configs: topic.config.entries };
        }),
      })),
    })),

    serve(DeleteTopics, ({ names, topics: asked }) => ({
      topics: [...names.map((name) => ({ name, id: uuid.empty })), ...asked].map(({ name, id }) => ({
        name,
        id,
        ...attempt(() => {
          const topic = name === null ? topics.withId(id) : topics.named(name);
          topics.delete(topic);
          return { name: topic.name, id: topic.id };
        }),
      })),
    })),

    serve(CreatePartitions, ({ topics: asked, validateOnly }) => ({
      topics: asked.map(({ name, count }) => ({
        name,
        ...outcomeOf(() => {
          const topic = topics.named(name);
          if (count <= topic.partitions.length)
            refuse('INVALID_PARTITIONS', `Topic already has ${topic.partitions.length} partition(s).`);
          checkPartitionCount(count);
          if (!validateOnly) topic.grow(count);
        }),
      })),
    })),
  ];
}
