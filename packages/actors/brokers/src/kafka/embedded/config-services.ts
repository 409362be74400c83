import { AlterConfigs, DescribeConfigs, IncrementalAlterConfigs, RESOURCES } from '../wire/apis/configs';
import {
  attempt,
  NODE_ID,
  outcomeOf,
  refuse,
  serve,
  type Reply,
  type Service,
  type Surroundings,
} from './service';
import { SOURCES, TopicConfig, type ConfigEntry } from './topic-config';
import type { Topic, Topics } from './topics';

const OPERATIONS = { set: 0, delete: 1, append: 2, subtract: 3 };

/** Those that frameworks and health checks read. */
const BROKER_SETTINGS = Object.entries({
  'auto.create.topics.enable': true,
  'broker.id': NODE_ID,
  'default.replication.factor': 1,
  'delete.topic.enable': true,
  'group.initial.rebalance.delay.ms': 0,
  'log.cleanup.policy': 'delete',
  'log.message.timestamp.type': 'CreateTime',
  'message.max.bytes': 1_048_588,
  'min.insync.replicas': 1,
  'node.id': NODE_ID,
  'num.partitions': 1,
  'offsets.topic.replication.factor': 1,
  'transaction.max.timeout.ms': 900_000,
  'transaction.state.log.min.isr': 1,
  'transaction.state.log.replication.factor': 1,
}).map(([name, value]) => ({ name, value: String(value), source: SOURCES.default, isReadOnly: true }));

interface Resource {
  readonly type: number;
  readonly name: string;
}

function changed(
  config: TopicConfig,
  changes: readonly (ConfigEntry & { operation: number })[],
): ConfigEntry[] {
  const stated = config.entries.filter(({ source }) => source === SOURCES.topic);
  const values = new Map(stated.map(({ name, value }) => [name, value]));
  for (const { name, operation, value } of changes) {
    const [had = [], given = []] = [config.text(name), value ?? ''].map((list) =>
      list.split(',').filter(Boolean),
    );
    if (operation === OPERATIONS.set) values.set(name, value);
    else if (operation === OPERATIONS.delete) values.delete(name);
    else if (operation === OPERATIONS.append) values.set(name, [...new Set([...had, ...given])].join());
    else values.set(name, had.filter((item) => !given.includes(item)).join());
  }
  return [...values].map(([name, value]) => ({ name, value }));
}

export function configServices(topics: Topics, { noteProblem }: Surroundings): Service[] {
  function topicOf({ type, name }: Resource, request: string): Topic {
    if (type === RESOURCES.topic) return topics.named(name);
    const problem = `The embedded Kafka refused ${request}, since only its topics have settings of their own.`;
    noteProblem(problem);
    return refuse('INVALID_REQUEST', problem);
  }

  function alter<Asked extends Resource>(
    { resources, validateOnly }: { resources: Asked[]; validateOnly: boolean },
    request: string,
    entriesFor: (asked: Asked, config: TopicConfig) => ConfigEntry[],
  ): Reply<typeof AlterConfigs> {
    return {
      resources: resources.map((asked) => ({
        ...asked,
        ...outcomeOf(() => {
          const topic = topicOf(asked, request);
          const config = new TopicConfig(entriesFor(asked, topic.config));
          if (!validateOnly) topic.config = config;
        }),
      })),
    };
  }

  return [
    serve(DescribeConfigs, ({ resources }) => ({
      resources: resources.map(({ type, name, keys }) => ({
        type,
        name,
        ...attempt(() => {
          const all =
            type === RESOURCES.broker
              ? BROKER_SETTINGS
              : topicOf({ type, name }, DescribeConfigs.name).config.entries;
          return { configs: all.filter((entry) => !keys?.length || keys.includes(entry.name)) };
        }),
      })),
    })),

    serve(AlterConfigs, (request) => alter(request, AlterConfigs.name, ({ configs }) => configs)),

    serve(IncrementalAlterConfigs, (request) =>
      alter(request, IncrementalAlterConfigs.name, ({ configs }, config) => changed(config, configs)),
    ),
  ];
}
