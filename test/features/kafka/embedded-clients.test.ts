import { setTimeout as sleep } from 'node:timers/promises';
import { Broker } from 'choreo-rehearsal';
import {
  CompressionTypes,
  ConfigResourceTypes,
  Kafka,
  logLevel,
  Partitioners,
  type ProducerConfig,
} from 'kafkajs';
import { useBareKafka } from './embedded-rig';

const kafka = useBareKafka();
const topic = 'orders';

const admin = () => kafka.open(kafka.client().admin());
const producer = (config: ProducerConfig = {}) =>
  kafka.open(kafka.client().producer({ createPartitioner: Partitioners.DefaultPartitioner, ...config }));
const records = (...values: string[]) => ({ topic, messages: values.map((value) => ({ value })) });

async function until(isDone: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 20_000; !(await isDone()); await sleep(5))
    if (Date.now() > deadline) throw new Error(`It never held: ${String(isDone)}`);
}

async function listen(groupId: string, readUncommitted = false) {
  const config = {
    groupId,
    readUncommitted,
    maxWaitTimeInMs: 20,
    heartbeatInterval: 20,
    retry: { retries: 5 },
  };
  const consumer = await kafka.open(kafka.client().consumer(config));
  const state = { consumer, seen: [] as string[], partitions: [] as number[] };
  consumer.on(
    'consumer.group_join',
    ({ payload }) => (state.partitions = payload.memberAssignment[topic] ?? []),
  );
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ message }) => void state.seen.push(`${message.offset} ${String(message.value)}`),
  });
  return state;
}

describe('records and groups', () => {
  test('a topic is made at first use, and a group goes on from its commit', async () => {
    const shop = await producer();
    await shop.send({ ...records('a', 'b'), compression: CompressionTypes.GZIP });
    const first = await listen('billing');
    await until(() => first.seen.length === 2);
    await first.consumer.disconnect();
    await shop.send({ ...records('c'), acks: 0 });

    const second = await listen('billing');
    await until(() => second.seen.length > 0);
    expect([first.seen, second.seen]).toEqual([['0 a', '1 b'], ['2 c']]);
  });

  test('members share the partitions, and one takes over when the other leaves', async () => {
    await kafka.createTopic(topic, 2);
    const [one, other] = [await listen('billing'), await listen('billing')];
    await until(() => one.partitions.length === 1);
    expect([...one.partitions, ...other.partitions].sort()).toEqual([0, 1]);
    const tool = await admin();
    expect((await tool.listGroups()).groups).toEqual([{ groupId: 'billing', protocolType: 'consumer' }]);
    await expect(tool.deleteGroups(['billing'])).rejects.toMatchObject({ groups: [{ errorCode: 68 }] });

    await other.consumer.disconnect();
    await until(() => one.partitions.length === 2);
    expect((await tool.describeGroups(['billing'])).groups).toMatchObject([
      { state: 'Stable', members: [{}] },
    ]);
  });

  test('only a reader of uncommitted records sees an aborted or open transaction, and each marker takes an offset', async () => {
    const shop = await producer({ transactionalId: 'shop', maxInFlightRequests: 1, retry: { retries: 1 } });
    const begin = async (value: string) => {
      const transaction = await shop.transaction();
      await transaction.send(records(value));
      const partitions = [{ partition: 0, offset: String(value.length) }];
      await transaction.sendOffsets({ consumerGroupId: 'intake', topics: [{ topic, partitions }] });
      return transaction;
    };
    const tool = await admin();
    const position = async () =>
      (await tool.fetchOffsets({ groupId: 'intake', topics: [topic] }))[0]?.partitions[0]?.offset;
    await (await begin('kept')).commit();
    await (await begin('aborted')).abort();
    const open = await begin('in doubt');
    await (await producer()).send(records('plain'));

    const [careful, hasty] = [await listen('careful'), await listen('hasty', true)];
    await until(() => hasty.seen.length === 4 && careful.seen.length > 0);
    expect(hasty.seen).toEqual(['0 kept', '2 aborted', '4 in doubt', '5 plain']);
    expect([careful.seen, await position()]).toEqual([['0 kept'], '4']);
    await open.commit();
    await until(() => careful.seen.length >= 3);
    expect([careful.seen, await position()]).toEqual([['0 kept', '4 in doubt', '5 plain'], '8']);
  });

  test('offsets are found by time, and begin later once records are deleted', async () => {
    const messages = ['1000', '3000', '2000'].map((timestamp) => ({ value: '', timestamp }));
    await (await producer()).send({ topic, messages });
    const tool = await admin();
    expect(await tool.fetchTopicOffsetsByTimestamp(topic, 1001)).toEqual([{ partition: 0, offset: '1' }]);

    await tool.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '2' }] });
    expect(await tool.fetchTopicOffsets(topic)).toMatchObject([{ low: '2', high: '3' }]);
    expect(await tool.fetchTopicOffsetsByTimestamp(topic, 1001)).toEqual([{ partition: 0, offset: '2' }]);
  });
});

describe('topics', () => {
  test('one is made with 3 replicas, grown, and made anew without its records and offsets', async () => {
    const tool = await admin();
    const create = () => tool.createTopics({ topics: [{ topic, numPartitions: 2, replicationFactor: 3 }] });
    expect([await create(), await create()]).toEqual([true, false]);
    await tool.createPartitions({ topicPartitions: [{ topic, count: 3 }] });
    expect((await tool.fetchTopicMetadata({ topics: [topic] })).topics[0]?.partitions).toHaveLength(3);
    await (await producer()).send({ topic, messages: [{ value: 'a', partition: 0 }] });
    const { consumer } = await listen('billing');
    await until(async () => (await tool.fetchOffsets({ groupId: 'billing' })).length > 0);
    await consumer.disconnect();

    await tool.deleteTopics({ topics: [topic] });
    expect(await tool.listTopics()).toEqual([]);
    await create();
    expect(await tool.fetchOffsets({ groupId: 'billing' })).toEqual([]);
    expect(await tool.fetchTopicOffsets(topic)).toMatchObject([{ high: '0' }, { high: '0' }]);
  });

  test.each([
    ['INVALID_TOPIC_EXCEPTION', { topic: 'two words' }],
    ['INVALID_TOPIC_EXCEPTION', { topic: 'a_b' }],
    ['INVALID_PARTITIONS', { topic, numPartitions: 0 }],
    ['POLICY_VIOLATION', { topic, numPartitions: 2 ** 30 }],
    ['INVALID_CONFIG', { topic, configEntries: [{ name: 'retention', value: '1' }] }],
    ['INVALID_CONFIG', { topic, configEntries: [{ name: 'retention.ms', value: '1h' }] }],
  ])('%s is the answer to %j', async (type, asked) => {
    await kafka.createTopic('a.b');
    await expect((await admin()).createTopics({ topics: [asked] })).rejects.toMatchObject({
      errors: [{ type }],
    });
  });

  test('its settings can be changed and read, and decide what it takes', async () => {
    const [shop, tool] = [await producer(), await admin()];
    await shop.send(records('x'.repeat(500)));
    const resource = { type: ConfigResourceTypes.TOPIC, name: topic };
    const configEntries = [
      { name: 'cleanup.policy', value: 'compact' },
      { name: 'max.message.bytes', value: '400' },
    ];
    await tool.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });

    const configNames = ['max.message.bytes', 'retention.ms'];
    const { resources } = await tool.describeConfigs({
      includeSynonyms: false,
      resources: [{ ...resource, configNames }],
    });
    expect(resources[0]?.configEntries).toMatchObject([
      { configValue: '400', isDefault: false },
      { configValue: '604800000', isDefault: true },
    ]);
    await expect(shop.send(records('x'.repeat(500)))).rejects.toMatchObject({ type: 'MESSAGE_TOO_LARGE' });
    await expect(shop.send(records('no key'))).rejects.toMatchObject({ type: 'INVALID_RECORD' });
  });
});

test('any login by PLAIN gets in, and another mechanism is a problem that says so', async () => {
  const login = { username: 'shop', password: 'secret' };
  const plain = await kafka.open(kafka.client({ sasl: { mechanism: 'plain', ...login } }).admin());
  expect(await plain.listTopics()).toEqual([]);

  await expect(
    kafka.open(kafka.client({ sasl: { mechanism: 'scram-sha-256', ...login } }).admin()),
  ).rejects.toThrow(/SASL mechanism/);
  expect(kafka.takeProblems()).toEqual([expect.stringMatching(/"SCRAM-SHA-256".*any by PLAIN/)]);
});

test('a Broker starts it, and verify() tells what it has refused', async () => {
  await using broker = await new Broker({ protocol: 'kafka' }).start();
  const brokers = [new URL(await broker.urlFor('shop')).host];
  const tool = await kafka.open(
    new Kafka({ brokers, logLevel: logLevel.NOTHING, retry: { retries: 0 } }).admin(),
  );
  const resources = [
    { type: ConfigResourceTypes.BROKER, name: '1', configEntries: [{ name: 'num.partitions', value: '2' }] },
  ];

  await expect(tool.alterConfigs({ validateOnly: false, resources })).rejects.toThrow();
  await expect(async () => broker.verify()).rejects.toThrow('The embedded Kafka refused AlterConfigs');
});
