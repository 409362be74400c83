import { randomBytes } from 'node:crypto';
import { isTopicName } from '../wire/topic-name';
import { Partition } from './partition';
import { refuse } from './service';
import { TopicConfig } from './topic-config';

/** Kafka's own limit for what one request may create. */
const MOST_PARTITIONS = 10_000;

export class Topic {
  readonly id = randomBytes(16).toString('hex');
  readonly partitions: Partition[] = [];
  config = new TopicConfig([]);

  constructor(readonly name: string) {}

  grow(count: number): void {
    while (this.partitions.length < count) this.partitions.push(new Partition(this, this.partitions.length));
  }
}

export function checkTopicName(name: string): void {
  if (isTopicName(name)) return;
  refuse(
    'INVALID_TOPIC_EXCEPTION',
    `A topic's name has 1 to 249 ASCII letters, digits, ".", "_" and "-", and is not "." or "..". This one is "${name.slice(0, 300)}".`,
  );
}

export function checkPartitionCount(count: number): void {
  if (count < 1) refuse('INVALID_PARTITIONS', `A topic needs at least 1 partition, not ${count}.`);
  if (count > MOST_PARTITIONS)
    refuse('POLICY_VIOLATION', `A topic has at most ${MOST_PARTITIONS} partitions, not ${count}.`);
}

export function byTopic(
  partitions: Iterable<Partition>,
): { id: string; name: string; partitions: number[] }[] {
  const indexes = new Map<Topic, number[]>();
  for (const { topic, index } of partitions)
    indexes
      .set(topic, indexes.get(topic) ?? [])
      .get(topic)
      ?.push(index);
  return [...indexes].map(([{ id, name }, list]) => ({
    id,
    name,
    partitions: list.sort((one, other) => one - other),
  }));
}

/** Kafka's metrics write "." as "_", so it keeps names apart that differ only in these. */
function metricName(name: string): string {
  return name.replaceAll('.', '_');
}

export class Topics {
  readonly #byMetricName = new Map<string, Topic>();

  get all(): Topic[] {
    return [...this.#byMetricName.values()];
  }

  has(name: string): boolean {
    return this.#byMetricName.get(metricName(name))?.name === name;
  }

  named(name: string): Topic {
    const topic = this.#byMetricName.get(metricName(name));
    return topic?.name === name
      ? topic
      : refuse('UNKNOWN_TOPIC_OR_PARTITION', `There is no topic "${name.slice(0, 300)}".`);
  }

  withId(id: string): Topic {
    return this.all.find((topic) => topic.id === id) ?? refuse('UNKNOWN_TOPIC_ID');
  }

  partition(name: string, index: number): Partition {
    return this.named(name).partitions[index] ?? refuse('UNKNOWN_TOPIC_OR_PARTITION');
  }

  /** A topic that could be added. */
  draft(name: string, partitionCount: number): Topic {
    checkTopicName(name);
    const rival = this.#byMetricName.get(metricName(name))?.name;
    // Some clients look for these words.
    if (rival === name) refuse('TOPIC_ALREADY_EXISTS', `Topic '${name}' already exists.`);
    if (rival)
      refuse('INVALID_TOPIC_EXCEPTION', `"${name}" differs from the topic "${rival}" only in "." and "_".`);
    checkPartitionCount(partitionCount);
    const topic = new Topic(name);
    topic.grow(partitionCount);
    return topic;
  }

  add(topic: Topic): Topic {
    this.#byMetricName.set(metricName(topic.name), topic);
    return topic;
  }

  delete(topic: Topic): void {
    this.#byMetricName.delete(metricName(topic.name));
    for (const partition of topic.partitions) partition.delete();
  }
}
