import { draft } from './init-draft';
import { useProjects } from './read-cases';

const write = useProjects();

test('a Kafka cluster and its ZooKeeper become the embedded broker, at each address that a client dials', async () => {
  const node = (peer: string): string =>
    `{ image: confluentinc/cp-kafka, depends_on: [keeper], environment: [ZOOKEEPER=keeper:2181, VOTERS=1@${peer}:9093] }`;
  const { descriptor, text } = await draft(
    write({
      'compose.yaml': `services:
  keeper: { image: zookeeper }
  one: ${node('two')}
  two: ${node('one')}
  shop: { image: shop, expose: [80], depends_on: [one, two], environment: ['BROKERS=one:29092,two:29093'] }`,
    }),
    'compose.yaml',
  );

  expect(descriptor.brokers).toEqual({ one: { protocol: 'kafka', address: ['one:29092', 'two:29093'] } });
  expect(descriptor.dependencies).toBeUndefined();
  expect(descriptor.services?.shop?.needs).toEqual(['one']);
  expect(text).toContain('CHECK: The embedded Kafka stands in for one, two, keeper');
});

const asyncapi = (...protocols: string[]): string =>
  JSON.stringify({
    asyncapi: '2.6.0',
    servers: Object.fromEntries(protocols.map((protocol) => [protocol, { url: 'broker.test', protocol }])),
    channels: { news: { subscribe: { message: { payload: { const: 'text' } } } } },
  });

test.each([
  [['kafka'], [], { protocol: 'kafka' }],
  [['kafka', 'mqtt'], [], {}],
  [['ws', 'kafka-secure'], ['compose.yaml'], { protocol: 'kafka' }],
])('a document whose servers speak %j, with %j, gets the broker %j', async (protocols, more, broker) => {
  const folder = write({
    'news.json': asyncapi(...protocols),
    'compose.yaml': 'services: { shop: { image: shop, expose: [80] } }',
  });

  const { descriptor, test } = await draft(folder, 'news.json', ...more);

  expect(descriptor.brokers).toEqual({ broker });
  expect(test).toContain("run.eventMock('news').publish(");
});
