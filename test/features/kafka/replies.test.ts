import { Broker, EventMock, MockResponse } from 'choreo-rehearsal';
import { Kafka, logLevel, Partitioners, type EachMessagePayload, type IHeaders } from 'kafkajs';
import { PATIENTLY } from '../../support/test-broker';

let broker: Broker;
const closings: (() => Promise<unknown>)[] = [];

beforeEach(async () => {
  broker = await new Broker({ protocol: 'kafka', ...PATIENTLY }).start();
});

afterEach(async () => {
  await Promise.all(closings.splice(0).map((close) => close()));
  await broker.stop();
});

/** A service that reads one topic. `next` is the first record that it gets. */
async function service(role: string, topic: string) {
  const kafka = new Kafka({ brokers: [new URL(await broker.urlFor(role)).host], logLevel: logLevel.NOTHING });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner }),
  ];
  const consumer = kafka.consumer({ groupId: role, maxWaitTimeInMs: 20 });
  for (const client of [admin, producer, consumer]) {
    closings.push(() => client.disconnect());
    await client.connect();
  }
  await admin.createTopics({ topics: [{ topic, numPartitions: 12 }] });
  await consumer.subscribe({ topic, fromBeginning: true });
  const next = new Promise<EachMessagePayload>((resolve, reject) => {
    consumer.run({ eachMessage: (record) => Promise.resolve(resolve(record)) }).catch(reject);
  });
  const send = (to: string, headers: IHeaders) =>
    producer.send({ topic: to, messages: [{ value: '{}', headers }] });
  return { next, send };
}

const BINARY_ID = Buffer.from('00ff10fe20fd30fc40fb50fa60f970f8', 'hex');

test.each([
  {
    convention: 'Spring',
    asked: { kafka_correlationId: BINARY_ID, kafka_replyPartition: Buffer.of(0, 0, 0, 7) },
    answered: { kafka_correlationId: BINARY_ID },
    partition: 7,
  },
  {
    convention: 'NestJS',
    asked: { kafka_correlationId: 'q-1', kafka_replyPartition: '11' },
    answered: { kafka_correlationId: Buffer.from('q-1'), 'kafka_nest-is-disposed': Buffer.of(0) },
    partition: 11,
  },
])('a mock answers as $convention expects', async ({ asked, answered, partition }) => {
  const bank = await new EventMock('bank', broker).start();
  closings.push(() => bank.stop());
  bank.returnFor('limits', new MockResponse().replyWith({ limit: 500 }));
  const shop = await service('shop', 'limits.reply');

  await shop.send('limits', { ...asked, kafka_replyTopic: 'limits.reply' });

  const answer = await shop.next;
  expect(answer.partition).toBe(partition);
  expect(answer.message.headers).toEqual(answered);
  expect(broker.trace.messages).toMatchObject([{ url: 'limits' }, { from: 'bank', answers: { id: 1 } }]);
});

test('answers are paired by ids that are not text, and that differ only in such bytes', async () => {
  const [shop, bank] = [await service('shop', 'limits.reply'), await service('bank', 'limits')];
  const ids = [Buffer.of(0xfe), Buffer.of(0xff)];

  for (const id of ids)
    await shop.send('limits', { kafka_replyTopic: 'limits.reply', kafka_correlationId: id });
  for (const id of ids.reverse()) await bank.send('limits.reply', { kafka_correlationId: id });

  expect(broker.trace.messages.map(({ answers }) => answers?.id)).toEqual([undefined, undefined, 2, 1]);
  expect(broker.trace.messages[0]?.headers).toMatchObject({
    'reply-to': 'limits.reply',
    'correlation-id': 'fe',
  });
});

test("the test's own request has the headers that such a service answers by", async () => {
  const bank = await service('bank', 'limits');

  const request = await broker.publish('limits', {}, { replyTo: 'limits.reply', correlationId: 'q-1' });
  const { kafka_replyTopic, kafka_correlationId } = (await bank.next).message.headers ?? {};
  await bank.send(String(kafka_replyTopic), { kafka_correlationId });

  expect(broker.trace.messages[1]?.answers).toBe(request);
});
