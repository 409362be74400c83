import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { PATIENTLY } from '../../support/test-broker';

let kafka: Broker;
const runs: Broker[] = [];
const clients: { disconnect(): Promise<void> }[] = [];

/** An embedded broker stands for the user's own. */
beforeEach(async () => (kafka = await new Broker({ protocol: 'kafka' }).start()));
afterEach(async () => {
  await Promise.all(clients.splice(0).map((client) => client.disconnect()));
  for (const run of runs.splice(0)) await run.stop();
  await kafka.stop();
});

function start(options: BrokerOptions = {}, url = kafka.url): Promise<Broker> {
  const run = new Broker(url, { ...PATIENTLY, ...options });
  runs.push(run);
  return run.start();
}

function client(url: string): Kafka {
  return new Kafka({ brokers: [new URL(url).host], logLevel: logLevel.NOTHING, retry: { retries: 0 } });
}

function admin(url: string) {
  const made = client(url).admin();
  clients.push(made);
  return made;
}

/** Resolves when it is in the group. It commits nothing. */
async function join(url: string, groupId: string, topic: string) {
  const retry = { restartOnFailure: () => Promise.resolve(false) };
  const consumer = client(url).consumer({ groupId, maxWaitTimeInMs: 20, retry });
  clients.push(consumer);
  await consumer.subscribe({ topic });
  await consumer.run({ autoCommit: false, eachMessage: async () => {} });
  return consumer;
}

async function commit(groupId: string, topic: string): Promise<void> {
  const consumer = await join(kafka.url, groupId, topic);
  await consumer.commitOffsets([{ topic, partition: 0, offset: '1' }]);
  await consumer.disconnect();
}

/** Another address for the broker, whose connections can be broken. */
async function startRelay() {
  const sockets = new Set<Socket>();
  const server = createServer((near) => {
    const far = connect(Number(new URL(kafka.url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const hangUp = (): void => sockets.forEach((socket) => socket.destroy());
  const close = (): void => (server.close(), hangUp());
  return {
    url: `kafka://127.0.0.1:${port}`,
    server,
    hangUp,
    stall: () => sockets.forEach((socket) => socket.cork()),
    goOn: () => sockets.forEach((socket) => socket.uncork()),
    close,
    reopen: () => listen(port),
    [Symbol.dispose]: close,
  };
}

test('runs get their turns in the order in which they came, and one that gives up holds nobody back', async () => {
  const tickets = async (count: number): Promise<void> => {
    const keys = () => new Set(kafka.trace.filter({ url: 'rehearsal.turns' }).messages.map(({ key }) => key));
    while (keys().size < count) await new Promise((resolve) => setTimeout(resolve, 5));
  };
  const first = await start();
  await expect(start({ turnTimeout: 50 })).rejects.toThrow('was in use by another run for 50 ms');
  const order: string[] = [];
  const waiting = [];
  for (const name of ['second', 'third']) {
    waiting.push(start().then((run) => (order.push(name), run.stop())));
    await tickets(2 + waiting.length);
  }
  order.push('first');
  await first.stop();
  await Promise.all(waiting);

  expect(order).toEqual(['first', 'second', 'third']);
});

test('a run with isolate: false waits for nobody, and removes nothing', async () => {
  await start();
  for (const offset of [0, 1]) {
    const run = await start({ isolate: false });
    expect(await run.publish('orders', 'kept')).toMatchObject({ offset });
    await run.stop();
  }
});

test('connections that the broker closes are opened again', async () => {
  using relay = await startRelay();
  const run = await start({ isolate: false }, relay.url);
  await run.publish('orders', 'early');
  relay.hangUp();
  await once(relay.server, 'connection');

  expect(await run.publish('orders', 'late')).toMatchObject({ offset: 1 });
});

test('the loss of the broker fails the waits, and a reset takes a turn at the one that replaces it', async () => {
  using relay = await startRelay();
  const run = await start({}, relay.url);
  await run.publish('orders', 'early');
  const waiting = run.trace.waitFor({ url: 'nothing' }, PATIENTLY).catch((error: Error) => error.message);
  relay.close();
  await kafka.stop();
  expect(await waiting).toContain(`The broker at ${relay.url} went away`);

  await kafka.start();
  await relay.reopen();
  await run.reset();

  expect(await run.publish('orders', 'late')).toMatchObject({ offset: 0 });
  await run.stop();
  expect(await (await start()).publish('orders', 'next')).toMatchObject({ offset: 0 });
});

test('settled() waits while a slow broker tells a producer where its topic is', async () => {
  using relay = await startRelay();
  const run = await start({ isolate: false }, relay.url);
  const shop = client(await run.urlFor('shop')).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
  });
  clients.push(shop);
  await shop.connect();
  await shop.send({ topic: 'first', messages: [{ value: 'early' }] });
  relay.stall();
  const sending = shop.send({ topic: 'orders', messages: [{ value: 'late' }] });

  await expect(run.trace.settled({ quietFor: 400, timeout: 500 })).rejects.toThrow(
    'Kafka has yet to tell shop where the topic "orders" is.',
  );
  relay.goOn();
  await sending;
  await run.trace.settled(PATIENTLY);
});

test('stop() ends although the broker hangs while a service is in a group', async () => {
  using relay = await startRelay();
  const run = await start({ isolate: false, timeout: 1000 }, relay.url);
  await join(await run.urlFor('bank'), 'bank', 'orders');
  relay.stall();

  await expect(run.stop()).resolves.toBeUndefined();
});

test("a lost run's topics are removed, except those that others have begun to read", async () => {
  using relay = await startRelay();
  const lost = await start({}, relay.url);
  for (const topic of ['ours', 'subscribed', 'committed']) await lost.publish(topic, 'lost');
  const own = await join(await lost.urlFor('bank'), 'bank', 'ours');
  await own.commitOffsets([{ topic: 'ours', partition: 0, offset: '1' }]);
  const loss = lost.trace.waitFor({ url: 'nothing' }, PATIENTLY).catch(() => undefined);
  relay.close();
  await loss;
  await lost.stop();
  const ticket = kafka.trace.filter({ url: 'rehearsal.turns' }).messages[0]?.key;
  await kafka.publish('rehearsal.turns', null, { key: ticket });
  await join(kafka.url, 'reader', 'subscribed');
  await commit('resting', 'committed');

  const topics = await admin((await start()).url).listTopics();

  expect(topics.sort()).toEqual(['committed', 'subscribed']);
});

test("a service may delete what runs have written, but not the user's records or offsets", async () => {
  await admin(kafka.url).createTopics({ topics: [{ topic: 'empty' }] });
  await kafka.publish('orders', 'theirs');
  await commit('bank', 'orders');
  const run = await start();
  for (const topic of ['orders', 'empty', 'made']) await run.publish(topic, 'ours');
  const shop = admin(await run.urlFor('shop'));
  await shop.deleteTopics({ topics: ['empty', 'made'] });
  run.verify();

  const partitions = [{ partition: 0, offset: '-1' }];
  await expect(shop.deleteTopicRecords({ topic: 'orders', partitions })).rejects.toThrow();
  await expect(shop.deleteTopics({ topics: ['orders'] })).rejects.toThrow();
  await expect(shop.deleteGroups(['bank'])).rejects.toThrow();

  expect(() => run.verify()).toThrow(
    /shop sent DeleteRecords for the topic "orders"[^]*DeleteTopics[^]*DeleteGroups for the group "bank"/,
  );
  expect(await shop.listTopics()).toEqual(['orders']);
  expect(await shop.fetchTopicOffsets('orders')).toMatchObject([{ low: '0', high: '2' }]);
  expect(await shop.fetchOffsets({ groupId: 'bank' })).toMatchObject([{ partitions: [{ offset: '1' }] }]);
});
