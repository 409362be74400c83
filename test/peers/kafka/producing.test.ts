import { randomBytes } from 'node:crypto';
import { Broker } from 'choreo-rehearsal';
import { useLibraries } from './clients/use-libraries';
import { KAFKA, unique } from './setup/cluster';

const libraries = useLibraries();
const PATIENTLY = { timeout: 30_000 };
/** Many small batches, so that five are in flight. */
const PIPELINED = { 'enable.idempotence': true, 'batch.size': 200, 'linger.ms': 0 };
let broker: Broker;
let topic: string;

beforeEach(async () => {
  topic = unique('orders');
  broker = await new Broker(KAFKA.url, { isolate: false, ...PATIENTLY }).start();
});
afterEach(async () => {
  await Promise.all(Object.values(libraries).map((clients) => clients.closeAll()));
  await broker.stop();
});

async function createTopic(config = {}): Promise<void> {
  await (await libraries.kafkajs.admin(KAFKA.url)).createTopic(topic, 1, config);
}

/** What is committed, read past the tap. */
async function logOf(count: number): Promise<string[]> {
  const reader = await libraries.kafkajs.consumer(KAFKA.url, unique('reader'), [topic]);
  return (await reader.take(count)).map(({ value, offset }) => `${value} at ${offset}`);
}

async function recorded(): Promise<string[]> {
  await broker.trace.settled(PATIENTLY);
  const appended = broker.trace.messages.filter(({ outcome }) => outcome === 'delivered');
  return appended.map(({ raw, offset }) => `${String(raw)} at ${offset}`);
}

describe.each(['java', 'librdkafka'] as const)('%s', (library) => {
  test('keeps its order and its count through drops and cuts, with five batches in flight', async () => {
    await createTopic();
    const shop = await libraries[library].producer(await broker.urlFor('shop'), PIPELINED);
    // Both single records and whole batches.
    const isDropped = (count: number): boolean => count % 7 === 0 || count % 100 > 60;
    broker.on({ body: isDropped }).drop();
    const counts = Array.from({ length: 1000 }, (_, index) => index + 1);
    const sending = shop.send(
      topic,
      counts.map((count) => ({ value: String(count) })),
    );
    for (const body of [150, 450]) {
      await broker.trace.waitFor({ body }, PATIENTLY);
      broker.cut('shop', { reconnect: false });
      broker.restore('shop');
    }
    await sending;

    const expected = counts
      .filter((count) => !isDropped(count))
      .map((count, offset) => `${count} at ${offset}`);
    expect(await logOf(expected.length)).toEqual(expected);
    expect(await recorded()).toEqual(expected);
    expect(broker.trace.length).toBe(counts.length);
  });

  test('commits a transaction whose only record was dropped, and then another', async () => {
    await createTopic();
    const settings = { 'transactional.id': unique('shop') };
    const shop = await libraries[library].producer(await broker.urlFor('shop'), settings);
    broker.on({ body: 1 }).drop();
    for (const value of ['1', '2', '1', '3']) {
      await shop.begin();
      await shop.send(topic, [{ value }]);
      await shop.commit();
    }

    const log = await logOf(2);
    expect(log).toEqual([expect.stringMatching(/^2 at/), expect.stringMatching(/^3 at/)]);
    expect(await recorded()).toEqual(log);
  });

  test('has its records marked when a successor that is not tapped fences it', async () => {
    await createTopic();
    const settings = { 'transactional.id': unique('shop') };
    const shop = await libraries[library].producer(await broker.urlFor('shop'), settings);
    await shop.begin();
    await shop.send(topic, [{ value: '1' }]);
    const successor = await libraries[library].producer(KAFKA.url, settings);
    await successor.begin();
    await expect(shop.commit()).rejects.toThrow(/fenced|epoch/i);

    await broker.trace.settled(PATIENTLY);
    expect(broker.trace.messages).toMatchObject([{ outcome: 'aborted' }]);
  });
});

test('the Java client splits a batch that is too large, and each record stays one event', async () => {
  await createTopic({ 'max.message.bytes': '3000' });
  const settings = { 'compression.type': 'gzip', 'batch.size': 2500 };
  const shop = await libraries.java.producer(await broker.urlFor('shop'), settings);
  // The client learns to expect good compression, and then packs too much that does not compress.
  const plain = Array.from({ length: 3000 }, (_, index) => `${'a'.repeat(200)}${index}`);
  const noisy = Array.from({ length: 60 }, () => randomBytes(150).toString('base64'));
  const values = [...plain, ...noisy];
  broker.on({ body: values[3010] }, { times: 1 }).drop();
  const refusal = broker.trace.waitFor({ outcome: 'failed' }, PATIENTLY);
  for (const part of [plain, noisy])
    await shop.send(
      topic,
      part.map((value) => ({ value })),
    );
  await refusal;

  const expected = values.toSpliced(3010, 1).map((value, offset) => `${value} at ${offset}`);
  expect(await recorded()).toEqual(expected);
  expect(broker.trace.length).toBe(values.length);
});
