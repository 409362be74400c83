import { Broker, loadContract, type Message } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import fc from 'fast-check';
import { avro, fixture, object, record, useFiles, version3 } from './documents';

const save = useFiles();
const start = (contract: string): Promise<Broker> => new Broker({ contract }).start();
const INTEGER = { type: 'integer' };
const problemsOf = ({ violations }: Message): string[] =>
  violations.map(({ path, message }) => `${path}: ${message}`);

describe('an address', () => {
  test('takes a parameter from its location, and reads it as its schema says', async () => {
    await using broker = await start(fixture('warehouse-2.yaml'));

    const event = await broker.publish(
      'stockChanged',
      { sku: 'TEA-001', shelf: 9, added: 1 },
      { parameters: { site: 'south' } },
    );
    const stray = await broker.publish('stock/west/0', { sku: 'TEA-001', removed: 1 }, { validate: false });

    expect([event.url, event.path]).toEqual(['stock/south/9', { site: 'south', shelf: 9 }]);
    expect(stray.violations.map(({ path }) => path)).toEqual(['path.site', 'path.shelf']);
    await expect(broker.publish('stockChanged', undefined, { parameters: { site: 'a/b' } })).rejects.toThrow(
      'must fill just its own level',
    );
  });

  test.each([
    ['orders/new', 'fixed'],
    ['orders/7', 'byId'],
    ['orders/7/lines', 'orders/7/lines'],
    ['logs', 'logs'],
    ['logs/a/b', 'logs'],
    ['v1.(a)-eu', 'odd'],
    ['v1x(a)-eu', 'v1x(a)-eu'],
  ])('%s is %s', async (topic, operation) => {
    const addresses = { byId: 'orders/{id}', fixed: 'orders/new', logs: 'logs/#', odd: 'v1.(a)-{region}' };
    const channels = Object.entries(addresses).map(([operationId, address]) => [
      address,
      { publish: { operationId } },
    ]);
    await using broker = await start(
      save(JSON.stringify({ asyncapi: '2.6.0', channels: Object.fromEntries(channels) })),
    );

    expect((await broker.publish(topic, '{}')).operation).toBe(operation);
  });

  test("gives way to Kafka's topic", async () => {
    await using broker = await start(
      save(version3({}, { channel: { bindings: { kafka: { topic: 'prod.things' } } } })),
    );

    expect(await broker.publish('it', 'x')).toMatchObject({ url: 'prod.things', operation: 'it' });
  });
});

test('of open messages that all allow a payload, it is the one that declares its fields', async () => {
  const messages = {
    first: { payload: object({ a: INTEGER }, []) },
    second: { payload: object({ b: INTEGER }, []) },
  };
  await using broker = await start(save(version3(messages)));

  await broker.publish('things', { b: 1 });

  expect(broker).toHaveMessage({ operation: 'second' });
  expect(() => expect(broker).not.toHaveMessage({ operation: 'second', body: { b: 'one' } })).toThrow(
    'body.b',
  );
});

test.each([
  ['text/plain', { type: 'string' }, '12', '12'],
  ['text/plain', INTEGER, 12, '12'],
  ['text/plain; charset=iso-8859-1', { type: 'string' }, 'é', '\xe9'],
  [undefined, { enum: ['on'] }, 'on', 'on'],
  ['application/json', { type: 'string' }, 'on', '"on"'],
  [
    'application/json',
    object({ n: { ...INTEGER, format: 'int64' } }),
    { n: '9007199254740993' },
    '{"n":9007199254740993}',
  ],
  ['image/png', { type: 'string', format: 'binary' }, Buffer.from('{}'), '{}'],
  [
    'application/xml',
    { ...object({ n: INTEGER }), xml: { name: 'a' } },
    { n: 1 },
    '<?xml version="1.0" encoding="UTF-8"?><a><n>1</n></a>',
  ],
])('a payload in %s of %j is written and read', async (contentType, payload, value, bytes) => {
  await using broker = await start(save(version3({ thing: { contentType, payload } })));

  const event = await broker.publish('it', value);

  expect([event.raw.toString('latin1'), event.body?.value, event.violations]).toEqual([bytes, value, []]);
});

test.each([
  [{ contentType: 'application/cbor', payload: object({}) }, 'application/cbor'],
  [{ payload: { schemaFormat: 'application/raml+yaml;version=1.0', schema: {} } }, 'application/raml+yaml'],
])('what cannot be read never passes for valid: %j', async (thing, name) => {
  await using broker = await start(save(version3({ thing })));

  await expect(broker.publish('it', {})).rejects.toThrow(name);
  expect(problemsOf(await broker.publish('things', '{}', { validate: false }))).toEqual([
    expect.stringContaining(name),
  ]);
});

describe("a message's traits", () => {
  const own = {
    contentType: 'text/plain',
    payload: { type: 'string' },
    traits: [{ contentType: 'application/json' }],
  };
  const two = JSON.stringify({
    asyncapi: '2.6.0',
    channels: { things: { publish: { operationId: 'it', message: own } } },
  });

  test.each([
    ['override it in version 2', two, '"a"'],
    ['give way to it in version 3', version3({ own }), 'a'],
  ])('%s', async (_, document, bytes) => {
    await using broker = await start(save(document));

    expect((await broker.publish('it', 'a')).raw.toString()).toBe(bytes);
  });
});

describe('Avro', () => {
  test('whatever is generated comes back as it was', async () => {
    const contract = await loadContract(fixture('post-3.yaml'));
    await using broker = await new Broker({ contract }).start();

    for (const value of fc.sample(contract.operation('parcelSent').arbitrary('request'), {
      seed: 2,
      numRuns: 80,
    })) {
      const { body, violations } = await broker.publish('parcelSent', value);
      expect([body?.value, violations]).toEqual([value, []]);
    }
  });

  test.each([
    ['int', '', 'at field, it ends too early'],
    ['int', '0202', 'it has 1 byte after its end'],
    ['int', '8080808010', 'at field, an int has more than 32 bits'],
    ['long', 'ffffffffffffffffff7f', 'at field, a number is too long'],
    ['boolean', '02', 'at field, a boolean is 2'],
    ['string', '01', 'at field, a length is negative'],
    ['string', '02ff', 'at field, a string is not UTF-8'],
    [['null', 'int'], '04', 'at field, there is no branch number 2'],
    [{ type: 'array', items: 'null' }, 'feffffffff7f', 'at field, it counts more entries than it has'],
    [{ type: 'array', items: 'int' }, '0402', 'at field[1], it ends too early'],
    [['null', 'Thing'], '02'.repeat(300), 'it nests deeper than limits.maxDepth'],
  ])('%j is not %s', async (type, hex, problem) => {
    await using broker = await start(save(version3({ thing: avro(record({ field: type })) })));

    const event = await broker.publish('things', Buffer.from(hex, 'hex'), { validate: false });

    expect(problemsOf(event)).toEqual([expect.stringContaining(`${problem}.`)]);
  });

  test('a block may state its size', async () => {
    await using broker = await start(save(version3({ thing: avro({ type: 'array', items: 'int' }) })));

    expect((await broker.publish('things', Buffer.from('03040204020600', 'hex'))).body?.value).toEqual([
      1, 2, 3,
    ]);
  });

  const ID = avro(record({ id: 'int' }));
  const inPayload = (more = {}) => ({ bindings: { kafka: { schemaIdLocation: 'payload', ...more } } });
  const kafka = { schemaRegistryUrl: 'https://registry.example.com' };
  const withRegistry = {
    root: { servers: { main: { bindings: { kafka } } }, defaultContentType: 'application/json' },
  };

  test.each([
    ['no binding', version3({ ID }), '0e'],
    [
      'a schema id in the payload',
      version3({ thing: { ...ID, ...inPayload({ 'x-schema-id': 258 }) } }),
      '00000001020e',
    ],
    [
      'a long id',
      version3({ thing: { ...ID, ...inPayload({ schemaIdPayloadEncoding: 'apicurio-legacy' }) } }),
      '0000000000000000010e',
    ],
    ["a server's registry", version3({ ID }, withRegistry), '00000000010e'],
    [
      'a schema id in a header',
      version3(
        { thing: { ...ID, contentType: 'avro/binary', bindings: { kafka: { schemaIdLocation: 'header' } } } },
        withRegistry,
      ),
      '0e',
    ],
    [
      'the content type of JSON',
      version3({ thing: { ...ID, contentType: 'application/json' } }),
      '7b226964223a377d',
    ],
    [
      'JSON Schema after an id',
      version3({ thing: { payload: object({ id: INTEGER }), ...inPayload() } }),
      '00000000017b226964223a377d',
    ],
  ])('with %s', async (_, document, hex) => {
    await using broker = await start(save(document));

    const event = await broker.publish('it', { id: 7 });

    expect([event.raw.toString('hex'), event.body?.value]).toEqual([hex, { id: 7 }]);
  });

  test('an altered event keeps its schema id, and one without is a violation', async () => {
    await using broker = await start(save(version3({ thing: { ...ID, ...inPayload() } })));
    broker.on({ body: { id: 7 } }).alter('id', 1);

    const altered = await broker.publish('things', Buffer.from('00000000630e', 'hex'));
    const bare = await broker.publish('things', Buffer.from('0e', 'hex'), { validate: false });

    expect(altered.raw.toString('hex')).toBe('000000006302');
    expect(problemsOf(bare)).toEqual([expect.stringContaining('a zero byte and a schema id of 4 bytes')]);
  });
});
