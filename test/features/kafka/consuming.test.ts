import { setTimeout as sleep } from 'node:timers/promises';
import { Broker } from 'choreo-rehearsal';
import { Kafka, logLevel } from 'kafkajs';
import { useConsumers } from './consumers';

jest.setTimeout(20_000);

const kafka = useConsumers();

describe('deliveries', () => {
  test('each group has one, though it starts at the latest offset and the test publishes at once', async () => {
    const listeners = await Promise.all([kafka.listen('billing'), kafka.listen('audit')]);
    await kafka.broker.publish('orders', 'a');

    const [deliveries] = await kafka.deliveries();
    expect(deliveries?.sort()).toEqual(['audit/audit acknowledged', 'billing/billing acknowledged']);
    expect(listeners.map(({ values }) => values)).toEqual([['a'], ['a']]);
  });

  test('the groups of one service are told apart, though they share a client id', async () => {
    const groups = ['a', 'b', 'c'];
    const first = await kafka.listen('billing', { group: 'a' });
    // The first to join is the last to fetch.
    first.consumer.pause([{ topic: 'orders' }]);
    const others = Promise.all(['b', 'c'].map((group) => kafka.listen('billing', { group })));
    await sleep(200);
    first.consumer.resume([{ topic: 'orders' }]);
    const listeners = [first, ...(await others)];
    await kafka.deliveries();
    for (const group of groups) kafka.broker.on({ group, body: group }).drop();
    await kafka.send(...groups);
    await kafka.deliveries();
    expect(listeners.map(({ values }) => values.join(''))).toEqual(['bc', 'ac', 'ab']);

    kafka.broker.cut('billing');
    for (const group of groups) kafka.broker.on({ group, body: group }).drop();
    for (const group of groups) await kafka.broker.publish('orders', group);
    await kafka.deliveries();
    expect(listeners.map(({ values }) => values.join(''))).toEqual(['bcbc', 'acac', 'abab']);
  });

  test('a seek back gives a further one, but not of what lies before it in the batch', async () => {
    const { consumer, values } = await kafka.listen('billing', { fromBeginning: true });
    await kafka.send('a', 'b');
    await kafka.deliveries();

    consumer.seek({ topic: 'orders', partition: 0, offset: '1' });
    await kafka.broker.trace.waitFor({ deliveries: [{}, {}] });

    expect((await kafka.deliveries()).map(({ length }) => length)).toEqual([1, 2]);
    expect(values).toEqual(['a', 'b', 'b']);
  });

  test('a handler that throws gets the record again', async () => {
    let failures = 1;
    const handle = () => (failures-- > 0 ? Promise.reject(new Error('not now')) : undefined);
    await kafka.listen('billing', { handle });
    const event = await kafka.broker.publish('orders', 'a');

    expect(await kafka.deliveries()).toEqual([['billing/billing delivered', 'billing/billing acknowledged']]);
    expect(event.outcome).toBe('acknowledged');
  });

  test('an aborted record is delivered only to a group that reads what is uncommitted', async () => {
    const careful = await kafka.listen('careful');
    const hasty = await kafka.listen('hasty', { config: { readUncommitted: true } });
    await kafka.deliveries();
    const producer = await kafka.producer('shop', 'sales');
    for (const ending of ['abort', 'commit'] as const) {
      const transaction = await producer.transaction();
      await transaction.send({ topic: 'orders', messages: [{ value: ending }] });
      await transaction[ending]();
    }

    expect((await kafka.deliveries()).map((one) => one.sort())).toEqual([
      ['hasty/hasty acknowledged'],
      ['careful/careful acknowledged', 'hasty/hasty acknowledged'],
    ]);
    expect([careful.values, hasty.values]).toEqual([['commit'], ['abort', 'commit']]);
  });

  test('a record of another client is one event with no sender', async () => {
    await using outer = await new Broker(kafka.broker.url, { isolate: false }).start();
    const brokers = [new URL(await outer.urlFor('billing')).host];
    const consumers = ['a', 'b'].map((groupId) =>
      new Kafka({ brokers, logLevel: logLevel.NOTHING }).consumer({ groupId, maxWaitTimeInMs: 30 }),
    );
    await kafka.send('x');
    for (const consumer of consumers) {
      await consumer.subscribe({ topic: 'orders', fromBeginning: true });
      await consumer.run({ eachMessage: async () => {} });
    }
    await outer.trace.settled();
    await Promise.all(consumers.map((consumer) => consumer.disconnect()));

    expect(outer.trace.messages).toMatchObject([
      { from: undefined, offset: 0, outcome: 'acknowledged', deliveries: [{ group: 'a' }, { group: 'b' }] },
    ]);
  });
});

describe('commits', () => {
  test('a late one upgrades the deliveries below it', async () => {
    const { consumer } = await kafka.listen('billing', { autoCommit: false, fromBeginning: true });
    await kafka.send('a', 'b');
    expect(await kafka.deliveries()).toEqual([['billing/billing delivered'], ['billing/billing delivered']]);

    await consumer.commitOffsets([{ topic: 'orders', partition: 0, offset: '1' }]);

    expect(kafka.broker.trace.messages.map(({ outcome }) => outcome)).toEqual(['acknowledged', 'delivered']);
  });

  test('one in a transaction counts when that is committed', async () => {
    await kafka.listen('billing', { autoCommit: false });
    const event = await kafka.broker.publish('orders', 'a');
    await kafka.deliveries();
    const producer = await kafka.producer('billing', 'bills');
    const topics = [{ topic: 'orders', partitions: [{ partition: 0, offset: '1' }] }];
    const outcomes: string[] = [];

    for (const ending of ['abort', 'commit'] as const) {
      const transaction = await producer.transaction();
      await transaction.sendOffsets({ consumerGroupId: 'billing', topics });
      outcomes.push(event.outcome);
      await transaction[ending]();
      outcomes.push(event.outcome);
    }

    expect(outcomes).toEqual(['delivered', 'delivered', 'delivered', 'acknowledged']);
  });
});

describe('settled()', () => {
  test('waits for the answer to a first record that takes long to handle', async () => {
    const producer = await kafka.producer('billing');
    const handle = () => sleep(700).then(() => producer.send({ topic: 'bills', messages: [{ value: 'b' }] }));
    await kafka.listen('billing', { handle });
    await kafka.broker.publish('orders', 'a');

    expect(await kafka.deliveries()).toEqual([['billing/billing acknowledged'], []]);
  });

  test('names the group that it has waited for', async () => {
    let finish = (): void => {};
    await kafka.listen('billing', { handle: () => new Promise<void>((resolve) => (finish = resolve)) });
    await kafka.broker.publish('orders', 'a');
    await kafka.broker.trace.waitFor({ to: 'billing' });

    await expect(kafka.broker.trace.settled({ timeout: 50 })).rejects.toThrow(
      'The group "billing" is at work: billing has got orders/0 from offset 0, and has not committed',
    );
    finish();
  });

  test('waits for a group that has yet to learn of a new partition, and says so', async () => {
    await kafka.listen('billing');
    await kafka.deliveries();
    const admin = (await kafka.client('operator')).admin();
    await admin.createPartitions({ topicPartitions: [{ topic: 'orders', count: 2 }] });
    await admin.disconnect();
    await kafka.broker.publish('orders', 'a', { partition: 1 });

    await expect(kafka.broker.trace.settled({ timeout: 100 })).rejects.toThrow(
      'The group "billing" has yet to get 1 record of orders/1, which no member has been given.',
    );
  });

  test('does not wait for a group that began after the record, or has left', async () => {
    const early = await kafka.listen('early');
    await early.consumer.disconnect();
    await kafka.broker.publish('orders', 'a');
    await kafka.listen('late');

    expect(await kafka.deliveries()).toEqual([[]]);
  });

  test('a consumer that paused during its fetch has no delivery until it resumes', async () => {
    const { consumer, values } = await kafka.listen('billing', { config: { maxWaitTimeInMs: 300 } });
    await kafka.deliveries();
    consumer.pause([{ topic: 'orders' }]);
    await kafka.broker.publish('orders', 'a');
    expect(await kafka.deliveries()).toEqual([[]]);

    consumer.resume([{ topic: 'orders' }]);
    await kafka.broker.trace.waitFor({ to: 'billing', outcome: 'acknowledged' });

    expect(await kafka.deliveries()).toEqual([['billing/billing acknowledged']]);
    expect(values).toEqual(['a']);
  });
});

test('a new group that reads from the beginning steps over what came before a reset', async () => {
  await kafka.send('old', 'older');
  await kafka.broker.reset();
  const { consumer, values } = await kafka.listen('billing', { fromBeginning: true });
  const stepped = new Promise((resolve) => consumer.on('consumer.end_batch_process', resolve));
  await expect(stepped).resolves.toMatchObject({ payload: { batchSize: 0, lastOffset: '1' } });

  await kafka.send('new');

  expect(await kafka.deliveries()).toEqual([['billing/billing acknowledged']]);
  expect(values).toEqual(['new']);
});
