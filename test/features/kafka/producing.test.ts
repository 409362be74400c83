import { EventMock, MockResponse } from 'choreo-rehearsal';
import { CompressionTypes, Partitioners } from 'kafkajs';
import { kafkaAt, ProducerRig, send } from './producers';

const rig = new ProducerRig();

describe("a service's records", () => {
  test.each(['None', 'GZIP'] as const)('are one event each, with the compression %s', async (name) => {
    await rig.createTopic('orders', 2);
    const headers = { 'Order-Kind': 'rush', tag: ['a', 'b'], binary: Buffer.from([0, 255]) };
    const messages = [
      { key: 'k', value: '{"id":7}', partition: 1, headers },
      { key: 'k', value: null, partition: 1 },
      { value: '', partition: 0 },
    ];
    await (await rig.producer()).send({ topic: 'orders', messages, compression: CompressionTypes[name] });

    const [empty, order, tombstone] = await rig.settled();
    expect(order).toMatchObject({ from: 'shop', url: 'orders', key: 'k', partition: 1, offset: 0 });
    expect(order!.headers).toEqual({ 'order-kind': 'rush', tag: ['a', 'b'], binary: '00ff' });
    expect(order!.body!.value).toEqual({ id: 7 });
    expect([tombstone!.offset, tombstone!.body!.value]).toEqual([1, null]);
    expect(empty).toMatchObject({ key: undefined, partition: 0, offset: 0, outcome: 'delivered' });
  });

  test('are told apart by their offsets, though they are all alike and come from two services', async () => {
    const roles = ['shop', 'bank'];
    const producers = await Promise.all(roles.map((role) => rig.producer({}, role)));
    const told: string[] = [];
    const work = producers.map(async (producer, index) => {
      for (let count = 0; count < 20; count++) {
        const base = Number((await send(producer, 'ticks', 'tick', 'tick'))[0]!.baseOffset);
        told[base] = told[base + 1] = roles[index]!;
      }
    });
    await Promise.all(work);

    const recorded = (await rig.settled()).toSorted((one, other) => one.offset! - other.offset!);
    expect(recorded.map(({ from, offset }) => [offset, from])).toEqual([...told.entries()]);
  });

  test('are in flight until the broker has answered', async () => {
    let inFlight: unknown;
    rig.mishaps.push(async () => (inFlight = await rig.broker.trace.settled({ timeout: 10 }).catch(String)));
    await send(await rig.producer(), 'orders', '1');

    expect(inFlight).toMatch(/in flight:\n {2}#1 shop/);
  });

  test('have their offsets with acks=0, also if the producer leaves at once', async () => {
    const shop = await rig.producer();
    for (const value of ['1', '2']) await shop.send({ topic: 'orders', acks: 0, messages: [{ value }] });
    await shop.disconnect();
    await rig.broker.trace.waitFor({ body: 2 });

    expect(await rig.fates()).toEqual(['1 0 delivered', '2 1 delivered']);
  });

  test("fail with the name of the broker's error, and reach no mock", async () => {
    await rig.createTopic('small', 1, { 'max.message.bytes': '200' });
    await using bank = await new EventMock('bank', rig.broker).start();
    bank.returnFor('small', new MockResponse());
    await expect(send(await rig.producer(), 'small', 'x'.repeat(300))).rejects.toThrow(/larger than/);

    const note = expect.stringContaining('MESSAGE_TOO_LARGE');
    expect(await rig.settled()).toMatchObject([
      { outcome: 'failed', note, offset: undefined, deliveries: [] },
    ]);
  });

  test('count from 0 again in a topic that was deleted', async () => {
    const shop = await rig.producer({ idempotent: true });
    await send(shop, 'orders', 'old');
    await rig.broker.reset();
    const admin = kafkaAt(await rig.broker.urlFor('operator')).admin();
    await admin.deleteTopics({ topics: ['orders'] });
    await admin.disconnect();
    await rig.createTopic('orders', 1);
    await send(shop, 'orders', 'new');

    expect(await rig.fates()).toEqual(['new 0 delivered']);
  });
});

describe('publish', () => {
  test('writes a key, headers in their own case, and a tombstone', async () => {
    const options = { key: 'k', headers: { 'Order-Kind': 'rush' }, correlationId: 'c', replyTo: 'answers' };
    await rig.broker.publish('orders', { id: 7 }, { ...options, contentType: 'application/json' });
    const event = await rig.broker.publish('orders', null, { key: 'k' });

    const [order, tombstone] = await rig.log('orders');
    expect(Object.entries(order!.headers!).map(([name, value]) => `${name}=${String(value)}`)).toEqual([
      ...['kafka_replyTopic=answers', 'kafka_correlationId=c'],
      expect.stringMatching(/^traceparent=00-/),
      ...['Order-Kind=rush', 'correlation-id=c', 'reply-to=answers', 'content-type=application/json'],
    ]);
    expect([order!.key, order!.value].map(String)).toEqual(['k', '{"id":7}']);
    expect(tombstone!.value).toBeNull();
    expect(event).toMatchObject({ partition: 0, offset: 1 });
  });

  test("puts a key in kafkajs's partition for it, also when a service has added partitions", async () => {
    await rig.broker.publish('orders', 1, { key: 'k' });
    const admin = kafkaAt(await rig.broker.urlFor('operator')).admin();
    await admin.createPartitions({ topicPartitions: [{ topic: 'orders', count: 7 }] });
    await admin.disconnect();
    const keys = Array.from({ length: 40 }, (_, index) => 'é€k'.repeat(index % 5) + 'x'.repeat(index));
    const events = await Promise.all(keys.map((key) => rig.broker.publish('orders', 1, { key })));

    const partitionMetadata = Array.from({ length: 7 }, (_, partitionId) => ({
      partitionId,
      leader: 1,
    })) as never;
    const choose = Partitioners.DefaultPartitioner();
    expect(events.map(({ partition }) => partition)).toEqual(
      keys.map((key) => choose({ topic: 'orders', partitionMetadata, message: { key, value: '' } })),
    );
  });

  test('keeps the order of what is not awaited, in few requests', async () => {
    await rig.createTopic('orders', 3);
    const values = Array.from({ length: 200 }, (_, index) => String(index));
    await Promise.all(values.map((value) => rig.broker.publish('orders', value)));

    expect(rig.requests.length).toBeLessThan(10);
    expect(await rig.values('orders')).toEqual(values);
  });

  test('fails only the record that the broker refuses', async () => {
    await rig.createTopic('small', 1, { 'max.message.bytes': '300' });
    const values = ['1', '2', 'x'.repeat(300), '3', '4', '5'];
    const results = await Promise.allSettled(values.map((value) => rig.broker.publish('small', value)));

    const refusals = results.flatMap((one) => (one.status === 'rejected' ? String(one.reason) : []));
    expect(refusals).toEqual([expect.stringMatching(/MESSAGE_TOO_LARGE for the topic "small"/)]);
    expect(rig.broker.trace.messages[2]!.outcome).toBe('failed');
    expect(await rig.values('small')).toEqual(['1', '2', '3', '4', '5']);
  });

  test.each([
    ['orders', { partition: 1 }, 'The topic "orders" has 1 partition, so it has no partition 1.'],
    ['orders/new', {}, /topic's name is 1 to 249 .* unlike "orders\/new"/],
    ['..', {}, /topic's name/],
    ['', {}, /topic's name/],
    ['orders', { qos: 1 }, /"qos" is for MQTT/],
    ['orders', { headers: { count: 3 as never } }, 'A Kafka header is text or bytes, but "count" is 3.'],
  ] as const)('refuses "%s" with %j', async (topic, options, reason) => {
    await expect(rig.broker.publish(topic, 1, options)).rejects.toThrow(reason);
    expect(rig.broker.trace.length).toBe(0);
  });

  test('lets a mock answer on the topic that a record asks for', async () => {
    await using bank = await new EventMock('bank', rig.broker).start();
    bank.returnFor('quotes', new MockResponse().replyWith({ price: 3 }));
    const headers = { 'reply-to': 'answers', 'correlation-id': 'c' };
    await (await rig.producer()).send({ topic: 'quotes', messages: [{ value: '{}', headers }] });

    const [question, answer] = await rig.settled();
    expect(answer).toMatchObject({ url: 'answers', offset: 0, headers: { 'correlation-id': 'c' } });
    expect(answer!.answers).toBe(question);
  });
});
