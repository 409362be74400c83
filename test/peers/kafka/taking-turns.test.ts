import { setTimeout as sleep } from 'node:timers/promises';
import { useLibraries } from './clients/use-libraries';
import { startOtherRun } from './own/other-run';
import { useKafkajs } from './own/use-kafkajs';
import { KAFKA, unique } from './setup/cluster';

const { start, admin, send, read } = useKafkajs(() => KAFKA.url);
const libraries = useLibraries();

/** The other files of the suite take no turns, and have names of their own. */
async function existing(...names: string[]): Promise<string[]> {
  const kafka = await admin();
  const all = [
    ...(await kafka.listTopics()),
    ...(await kafka.listGroups()).groups.map(({ groupId }) => groupId),
  ];
  return names.filter((name) => all.includes(name));
}

async function usersTopic(...values: string[]): Promise<string> {
  const topic = unique('orders');
  await (await admin()).createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
  await send(KAFKA.url, topic, ...values);
  return topic;
}

async function usersGroup(topic: string, offset: number): Promise<string> {
  const { consumer } = await read(KAFKA.url, unique('bank'), await usersTopic('any'));
  const { groupId } = await consumer.describeGroup();
  await consumer.commitOffsets([{ topic, partition: 0, offset: String(offset) }]);
  await consumer.disconnect();
  return groupId;
}

async function offsetOf(groupId: string, topic: string): Promise<number> {
  const [found] = await (await admin()).fetchOffsets({ groupId, topics: [topic] });
  return Number(found?.partitions[0]?.offset);
}

const consuming = (groupId: string, topic: string): string => `{
  const consumer = kafka.consumer({ groupId: '${groupId}', sessionTimeout: 45000 });
  await consumer.subscribe({ topic: '${topic}', fromBeginning: true });
  await new Promise((done) => {
    consumer.on('consumer.commit_offsets', done);
    consumer.run({ eachMessage: async () => {} });
  });
}`;

test('a run keeps its turn while its event loop stalls, and is told if it loses it while suspended', async () => {
  await using other = await startOtherRun(
    KAFKA.url,
    `broker.trace.waitFor({ url: 'nothing' }, { timeout: 90000 }).catch((error) => console.log(error.message));
    setTimeout(() => { for (const end = Date.now() + 5500; Date.now() < end; ); console.log('awake'); });`,
  );
  const ours = start();
  expect(await Promise.race([other.said(), ours.then(() => 'ours')])).toBe('awake\n');

  other.signal('SIGSTOP');
  await ours;
  other.signal('SIGCONT');

  expect(await other.said()).toContain('another run has taken the turn');
});

describe('stop()', () => {
  test('deletes the topics and groups that the run made, so that the next makes them anew', async () => {
    const [created, automatic, published, group] = ['created', 'automatic', 'published', 'bank'].map(
      unique,
    ) as [string, string, string, string];
    const users = await usersTopic('old');
    for (const round of ['first', 'second']) {
      const broker = await start();
      const url = await broker.urlFor('shop');
      const topics = [{ topic: created }];
      expect(await (await admin(url)).createTopics({ topics, waitForLeaders: false })).toBe(true);
      // Directly, kafkajs gives up at a topic that is being made, which it would then do in each run.
      await read(url, unique('audit'), automatic);
      await send(url, automatic, round);
      await broker.publish(published, round);
      expect(await (await read(url, group, automatic)).upTo(round)).toEqual([round]);
      const strangers = await usersTopic('made meanwhile');
      await send(url, strangers, round);
      await broker.stop();

      expect(await existing(created, automatic, published, group, users, strangers)).toEqual([
        users,
        strangers,
      ]);
    }
  });

  test('deletes a group of the consumer protocol whose member is still there', async () => {
    const [topic, group] = [await usersTopic('old'), unique('bank')];
    const broker = await start();
    const settings = { 'group.protocol': 'consumer' };
    const consumer = await libraries.librdkafka.consumer(
      await broker.urlFor('bank'),
      group,
      [topic],
      settings,
    );
    await consumer.take(1);
    await consumer.commit();
    expect(await offsetOf(group, topic)).toBe(1);
    await broker.stop();

    expect(await existing(group)).toEqual([]);
  });

  test("gives a group back the records that a service took, and spares it the test's own", async () => {
    const [behind, caughtUp, unread] = [
      await usersTopic('a', 'b'),
      await usersTopic('a'),
      await usersTopic('a'),
    ];
    const groups = [await usersGroup(behind, 1), await usersGroup(caughtUp, 1), await usersGroup(behind, 0)];
    const pairs = [behind, caughtUp, unread].map((topic, at) => [groups[at] as string, topic] as const);
    const broker = await start();
    for (const [group, topic] of pairs) {
      await broker.publish(topic, 'test');
      await (await read(await broker.urlFor('bank'), group, topic)).upTo('test');
    }
    await broker.stop();

    expect(await Promise.all(pairs.map((pair) => offsetOf(...pair)))).toEqual([1, 2, -1]);
  });
});

test("later runs see neither an earlier run's records nor our topics, and see those of others", async () => {
  const topic = await usersTopic('before');
  const first = await start();
  await first.publish(topic, 'of the test');
  await send(KAFKA.url, topic, 'between');
  await send(await first.urlFor('shop'), topic, 'of a service');
  await first.stop();

  const second = await start();
  await second.publish(topic, 'new');
  const reader = await read(await second.urlFor('bank'), unique('bank'), new RegExp(`^rehearsal|${topic}`));

  expect(await reader.upTo('new')).toEqual(['before', 'between', 'new']);
  expect(await (await admin(await second.urlFor('bank'))).listTopics()).not.toContain('rehearsal.turns');
  expect(await existing('rehearsal.turns')).toHaveLength(1);
});

test('a service may not join a group that has members outside the run', async () => {
  const [topic, group] = [await usersTopic('a'), unique('bank')];
  const real = await read(KAFKA.url, group, topic);
  const broker = await start();
  await read(await broker.urlFor('bank'), group, topic);

  expect(() => broker.verify()).toThrow(
    `The group "${group}" has members outside this run, such as "kafkajs"`,
  );
  expect(await real.consumer.describeGroup()).toMatchObject({
    state: 'Stable',
    members: [expect.anything()],
  });
});

test('a member from outside that joins later is reported, and keeps its group', async () => {
  const [topic, group] = [await usersTopic('a'), unique('bank')];
  const broker = await start();
  await read(await broker.urlFor('bank'), group, topic);
  await read(KAFKA.url, group, topic);

  expect(() => broker.verify()).toThrow(`The group "${group}" has members outside this run`);
  await broker.stop();
  expect(await existing(group)).toEqual([group]);
});

test('the next run undoes what a killed one did, except what others have since begun to use', async () => {
  const [made, adopted, flooded, group] = ['made', 'adopted', 'flooded', 'bank'].map(unique) as [
    string,
    string,
    string,
    string,
  ];
  const [users, busy] = [await usersTopic('a', 'b'), await usersTopic('a')];
  const [rewound, resumed] = [await usersGroup(users, 1), await usersGroup(busy, 0)];
  await using other = await startOtherRun(
    KAFKA.url,
    `for (const topic of ['${made}', '${adopted}', '${users}']) await broker.publish(topic, 'killed');
    ${consuming(group, made)} ${consuming(rewound, users)}
    { ${consuming(resumed, busy).slice(1, -1)} await consumer.disconnect(); }
    const producer = kafka.producer({ transactionalId: '${unique('shop')}', transactionTimeout: 600000, createPartitioner: () => () => 0 });
    await producer.connect();
    await (await producer.transaction()).send({ topic: '${users}', messages: [{ value: 'open' }] });
    await new Promise((done) => setTimeout(done, 300));
    for (let count = 0; count < 100; count++) await broker.publish('${flooded}', 'killed');`,
  );
  await other.kill();
  await sleep(600);
  await send(KAFKA.url, adopted, 'theirs');
  await send(KAFKA.url, busy, 'b');
  const real = await read(KAFKA.url, resumed, busy);
  await real.upTo('b');
  await real.consumer.disconnect();

  const broker = await start();

  expect(await existing(made, adopted, flooded, group)).toEqual([adopted]);
  expect([await offsetOf(rewound, users), await offsetOf(resumed, busy)]).toEqual([1, 2]);
  await broker.publish(users, 'new');
  expect(await (await read(await broker.urlFor('bank'), rewound, users)).upTo('new')).toEqual(['b', 'new']);
});
