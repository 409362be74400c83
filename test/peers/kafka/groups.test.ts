import { Broker } from 'choreo-rehearsal';
import { Clients, useLibraries } from './clients/use-libraries';
import { KAFKA, unique } from './setup/cluster';

const libraries = useLibraries();
const PATIENT = { timeout: 20_000 };

const start = () => new Broker(KAFKA.url, { isolate: false, timeout: 20_000 }).start();

describe.each(['java', 'librdkafka'] as const)('%s', (library) => {
  const clients = libraries[library];

  test('two groups with one client id step over old records, and each suffers only its own fault', async () => {
    await using broker = await start();
    const [topic, ...groups] = [unique('orders'), unique('a'), unique('b')];
    await broker.publish(topic, 'old');
    await broker.reset();
    const url = await broker.urlFor('billing');
    const consumers = await Promise.all(
      groups.map((group) => clients.consumer(url, group, [topic], { 'client.id': 'billing' })),
    );
    groups.forEach((group, index) => broker.on({ group, body: `to ${index}` }).drop());

    for (const value of ['to 0', 'to 1', 'end']) await broker.publish(topic, value);
    await broker.trace.settled(PATIENT);

    for (const consumer of consumers) await consumer.take(2);
    expect(consumers.map(({ values }) => values)).toEqual([
      ['to 1', 'end'],
      ['to 0', 'end'],
    ]);
    await clients.closeAll();
  });

  test.each(['classic', 'consumer'])(
    'a static member of a %s group gets a record again after a cut',
    async (protocol) => {
      await using broker = await start();
      const topic = unique('orders');
      const event = await broker.publish(topic, 'a');
      const settings = { 'group.protocol': protocol, 'group.instance.id': 'one' };
      const consumer = await clients.consumer(await broker.urlFor('billing'), topic, [topic], settings);
      await consumer.take(1);

      broker.cut('billing');
      await consumer.take(1);
      await consumer.commit();
      await broker.trace.settled(PATIENT);

      expect(event.deliveries.map(({ outcome }) => outcome)).toEqual(['failed', 'acknowledged']);
      await clients.closeAll();
    },
  );
});

test('the service that follows one that was killed does not wait for its session to end', async () => {
  await using broker = await start();
  const topic = unique('orders');
  await broker.publish(topic, 'a');
  const url = await broker.urlFor('billing');
  const settings = { 'session.timeout.ms': 120_000 };
  const doomed = new Clients('librdkafka');
  await (await doomed.consumer(url, topic, [topic], settings)).take(1);
  await doomed.stop();

  const next = await libraries.librdkafka.consumer(url, topic, [topic], settings);

  expect(await next.take(1)).toMatchObject([{ value: 'a' }]);
  await libraries.librdkafka.closeAll();
});
