import { readFile, writeFile } from 'node:fs/promises';
import { Broker, Choreography, EventMock, MockResponse, Trace, type BrokerOptions } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { avro, object, record, useFiles, version3 } from '../asyncapi/documents';
import { confluent, FakeRegistry } from './fake-registry';
import { kafkaFor, produce, startKafka } from './payload-rig';

const save = useFiles();
const ORDER = { id: 7, total: { cents: 1250 } };
const FORMATS = ['avro', 'json', 'proto'];

let registry: FakeRegistry;
beforeEach(async () => void (registry = await new FakeRegistry().start()));
afterEach(async () => {
  await registry.stop();
  expect(registry.requests.filter((line) => !line.startsWith('GET '))).toEqual([]);
});

function start(options: BrokerOptions = {}): Promise<Broker> {
  return startKafka({ registry: registry.url, ...options });
}

function contractFor(topic: string, message: object, root?: object): string {
  return save(version3({ order: message }, { channel: { address: topic }, root }));
}

describe.each(FORMATS)('%s', (format) => {
  test("is read, altered and answered on the first record, as Confluent's serializers write it", async () => {
    await using broker = await start();
    await using bank = await new EventMock('bank', broker).start();
    registry.subjects['paid-value'] = registry.subjects[`${format}-value`]!;
    bank.returnFor(format, new MockResponse().whenReceive({ id: 8 }).andPublish('paid', ORDER));
    broker.on({ from: 'shop', body: { id: 7 } }).alter((order) => ({ ...(order as object), id: 8 }));

    const [altered] = await produce(broker, format, { value: confluent(format) });
    const paid = await broker.trace.waitFor({ from: 'bank', body: ORDER });

    expect(altered!.raw).toEqual(confluent(`${format}Altered`));
    expect(paid.raw).toEqual(confluent(format));
    await broker.trace.settled({ quietFor: 0 });
    broker.verify();
  });

  test('refuses a value that breaks the latest schema, and reports bytes that break theirs', async () => {
    await using broker = await start();
    await expect(broker.publish(format, { ...ORDER, id: 'x' })).rejects.toThrow(
      new RegExp(`latest of ${format}-value.*\\n  id: [^\\n]*$`),
    );
    await produce(broker, format, { value: confluent(format).subarray(0, -2) });

    expect(() => broker.verify()).toThrow("It names the registry's schema");
    expect(() => expect(broker).not.toHaveMessage({ body: { id: 7 } })).toThrow('could not be read');
  });

  test("is read by its writer's schema and checked against the contract", async () => {
    const upTo = (maximum: number): string =>
      contractFor(format, { payload: object({ id: { type: 'integer', maximum } }) });
    await using broker = await start({ contract: upTo(7) });
    const [fine, broken] = await produce(
      broker,
      format,
      { value: confluent(format) },
      { value: confluent(`${format}Altered`) },
    );

    expect(fine!.violations).toEqual([]);
    expect(broken!.violations).toMatchObject([{ path: 'id' }]);
    expect((await broker.publish('it', ORDER)).raw).toEqual(confluent(format));
  });
});

test('message indexes pick the first, a later and a nested message, and each schema is fetched once', async () => {
  await using broker = await start();
  const values = ['protoFirst', 'proto', 'protoNested'].map((name) => ({ value: confluent(name) }));
  broker.on({ body: { sku: 'tea' } }).alter((line) => line);
  const events = await produce(broker, 'proto', ...values);

  expect(events.map(({ body }) => body?.value)).toMatchObject([{}, ORDER, { sku: 'tea' }]);
  expect(events[2]!.raw).toEqual(confluent('protoNested'));
  expect(registry.requests).toHaveLength(2);
});

test('a schema as Java registers it, with the entries of maps spelt out and built-in imports, is read', async () => {
  const schema = `syntax = "proto3"; package shop;
    import "confluent/meta.proto"; import "google/type/date.proto";
    message Stock {
      repeated CountsEntry counts = 1 [(confluent.field_meta) = { doc: "By name" }];
      google.type.Date day = 2;
      message CountsEntry { option map_entry = true; string key = 1; int32 value = 2; }
    }`;
  registry.subjects['stock-value'] = { id: 50, schemaType: 'PROTOBUF', schema };
  await using broker = await start();
  const value = Buffer.from('0000000032000a050a01611002', 'hex');
  const [event] = await produce(broker, 'stock', { value });

  broker.verify();
  expect(event!.body?.value).toEqual({ counts: { a: 2 } });
});

test.each([
  ['text', 'hello'],
  ['bytes', Buffer.from([1, 2])],
])('Avro that is only %s is read', async (name, value) => {
  await using broker = await start();
  const [event] = await produce(broker, name, { value: confluent(name) });
  expect(event!.body?.value).toEqual(value);
});

test('a key is written and read by its own subject, and a tombstone needs no schema', async () => {
  await using broker = await start();
  const event = await broker.publish('avro', null, { key: { id: 7 } });
  await produce(broker, 'avro', { key: confluent('avroKey'), value: null });

  expect(event.key).toEqual({ id: 7 });
  expect(broker).toHaveMessage({ key: confluent('avroKey'), body: null }, { count: 2 });
  broker.verify();
});

test('a topic with no subject takes JSON, and binary numbers are not mistaken for schema ids', async () => {
  await using broker = await start();
  const time = Buffer.from('0000018f00000007', 'hex');
  await produce(broker, 'counts', { key: time, value: time });

  expect((await broker.publish('plain', { id: 7 })).raw.toString()).toBe('{"id":7}');
  expect(broker).toHaveMessage({ key: time, body: time });
  broker.verify();
});

test('events that are not awaited keep their order', async () => {
  await using broker = await start();
  await Promise.all([broker.publish('avro', ORDER), broker.publish('avro', null)]);
  expect(broker.trace.messages.map(({ offset, body }) => [offset, body?.value])).toMatchObject([
    [0, ORDER],
    [1, null],
  ]);
});

test("an Avro contract takes a writer's added field, but not a missing one", async () => {
  const contract = contractFor('avro', avro(record({ id: 'long', note: 'string' })));
  await using broker = await start({ contract });
  const [event] = await produce(broker, 'avro', { value: confluent('avro') });
  expect(event!.violations).toEqual([{ path: 'note', message: 'is required' }]);
});

test("a contract's own registry is never called, and its made-up id is not sent beside a real one", async () => {
  const servers = {
    main: { host: 'kafka', protocol: 'kafka', bindings: { kafka: { schemaRegistryUrl: registry.url } } },
  };
  const contract = contractFor('other', avro(record({ id: 'long' })), { servers });
  await using alone = await startKafka({ contract });
  expect((await alone.publish('it', { id: 7 })).body?.value).toEqual({ id: 7 });
  expect(registry.requests).toEqual([]);

  await using broker = await start({ contract });
  await expect(broker.publish('it', { id: 7 })).rejects.toThrow('The registry has no subject other-value');
});

test("a JSON Schema's reference is never fetched from where it points", async () => {
  const schema = JSON.stringify({ $ref: `${registry.url}/elsewhere.json` });
  registry.subjects['json-value'] = { id: 7, schemaType: 'JSON', schema };
  await using broker = await start();
  await produce(broker, 'json', { value: confluent('json') });

  expect(() => broker.verify()).toThrow("is not among the schema's references");
  expect(registry.requests).toEqual(['GET /schemas/ids/7']);
});

test.each<[string, () => unknown, string]>([
  ['lacks the id', () => delete registry.subjects['avro-value'], 'has no schema 2'],
  ['lacks a reference', () => delete registry.subjects['money-avro'], 'lacks version 1 of money-avro'],
  ['wants a login', () => (registry.login = 'a:b'), 'HTTP 401'],
  ['is silent', () => (registry.isSilent = true), 'did not give the schema 2'],
  ['is down', () => registry.stop(), 'did not give the schema 2'],
])('if the registry %s, the record passes and verify() says so', async (how, breakIt, problem) => {
  await using broker = await start({ timeout: how === 'is silent' ? 1000 : undefined });
  await breakIt();
  const [event] = await produce(broker, 'avro', { value: confluent('avro') });

  expect(event).toMatchObject({ offset: 0, body: undefined });
  expect(() => broker.verify()).toThrow(problem);
  expect(() => expect(broker).not.toHaveMessage({ body: { id: 7 } })).toThrow('could not be read');
});

test('what failed is tried again after a reset', async () => {
  await using broker = await start();
  registry.login = 'a:b';
  await produce(broker, 'avro', { value: confluent('avro') });
  await expect(broker.publish('avro', ORDER)).rejects.toThrow('did not give the latest schema of avro-value');
  registry.login = undefined;
  await broker.reset();
  await produce(broker, 'avro', { value: confluent('avro') });

  expect(broker).toHaveMessage({ body: ORDER });
  broker.verify();
});

test('with no registry, a framed record shows no absence', async () => {
  await using broker = await startKafka();
  await produce(broker, 'avro', { value: confluent('avroSecret') });

  expect(broker.trace.toString()).not.toContain('hunter2');
  expect(() => expect(broker).not.toHaveMessage({ body: { id: 7 } })).toThrow('the option "registry"');
});

test('a login is sent, and a trace file has the values and no secret', async () => {
  registry.login = 'reader:s3cret/pass';
  await using broker = await start({ registry: registry.url.replace('//', '//reader:s3cret%2Fpass@') });
  await produce(
    broker,
    'avro',
    { key: confluent('avroKey'), value: confluent('avroSecret') },
    { value: null },
    { value: '' },
  );
  const file = `${save('')}.jsonl`;
  await broker.trace.save(file);
  const loaded = await Trace.load(file);

  expect(loaded).toHaveMessage({ key: { id: 7 }, body: { id: 7, password: '[redacted]' } });
  expect(loaded.messages.map((one) => one.raw.includes('hunter2'))).not.toContain(true);
  expect(await readFile(file, 'utf8')).not.toMatch(/hunter2|s3cret/);
  expect(loaded.messages.map((one) => String(one).includes('tombstone'))).toEqual([false, true, false]);
});

test('the option is checked', () => {
  expect(() => new Broker({ registry: registry.url })).toThrow('is for Kafka');
  expect(() => new Broker({ protocol: 'kafka', registry: 'localhost:8081' })).toThrow('"registry"');
});

test.each(['${env.NO_SUCH_REGISTRY:-URL}', 'schemas'])(
  'a descriptor gives the registry as %s',
  async (given) => {
    const file = save('');
    const descriptor = {
      roles: { bank: null },
      dependencies: { schemas: { endpoint: new URL(registry.url).host } },
      brokers: { events: { protocol: 'kafka', registry: given.replace('URL', registry.url) } },
    };
    await writeFile(file, JSON.stringify({ version: 1, ...descriptor }));
    await using run = await (await Choreography.load(file)).enact();
    expect((await run.broker().publish('avro', ORDER)).raw).toEqual(confluent('avro'));
  },
);

test("a group's own fault alters its first record with the same id", async () => {
  await using broker = await start();
  const consumer = (await kafkaFor(broker, 'bank')).consumer({ groupId: 'payments', maxWaitTimeInMs: 50 });
  await consumer.connect();
  await consumer.subscribe({ topic: 'proto', fromBeginning: true });
  expect(() => broker.on({ offset: 0 }).drop()).toThrow('has no offset before the broker has it');
  broker
    .on({ group: 'payments', offset: 0, body: { id: 7 } })
    .alter((order) => ({ ...(order as object), id: 8 }));
  await produce(broker, 'proto', { value: confluent('proto') });
  const received = await new Promise((resolve) => {
    void consumer.run({ eachMessage: ({ message }) => Promise.resolve(resolve(message.value)) });
  });
  await consumer.disconnect();

  expect(received).toEqual(confluent('protoAltered'));
  expect(() => expect(broker).not.toHaveMessage({ group: 'paymnts' })).toThrow('Did you mean "payments"?');
});
