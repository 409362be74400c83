import path from 'node:path';
import { EventMock, loadContract, MockResponse } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { object, record, useFiles, version3 } from '../asyncapi/documents';
import { confluent } from './fake-registry';
import { produce, startKafka } from './payload-rig';

const save = useFiles();
const ORDER = { id: 7, total: { cents: 1250 } };
const PROTO = path.join(__dirname, 'fixtures/registry/order.proto');
const FRAMED = { kafka: { schemaIdLocation: 'payload', 'x-schema-id': 9 } };
const WITH_ID = object({ id: { type: 'integer' } });

function protobuf(schema: unknown): object {
  return { payload: { schemaFormat: 'application/vnd.google.protobuf;version=3', schema } };
}

function keyed(key: object): string {
  return save(version3({ thing: { payload: WITH_ID, bindings: { kafka: { key } } } }));
}

test("Protobuf in a contract is written and altered as Confluent's serializer writes it", async () => {
  const contract = save(version3({ Order: { ...protobuf({ $ref: PROTO }), bindings: FRAMED } }));
  await using broker = await startKafka({ contract });
  expect((await broker.publish('it', ORDER)).raw).toEqual(confluent('proto'));
  await expect(broker.publish('it', { id: 'x' })).rejects.toThrow('id:');

  broker.on({ body: { id: 7 } }).alter((order) => ({ ...(order as object), id: 8 }));
  expect((await broker.publish('things', confluent('proto'))).raw).toEqual(confluent('protoAltered'));
  await expect(broker.publish('things', confluent('proto').subarray(0, -1))).rejects.toThrow('no shop.Order');
});

test.each([
  ['the only one that no other uses', 'message B { int32 b = 1; } message A { B a = 1; }', 'a'],
  ['the marked one', 'message B { int32 b = 1; }\n// @RootNode\nmessage A { int32 a = 1; }', 'a'],
  ['the one of its name', 'message B { int32 b = 1; } message Thing { int32 c = 1; }', 'c'],
])("of a schema's messages, %s is meant", async (_, text, field) => {
  const contract = await loadContract(save(version3({ Thing: protobuf(`syntax = "proto3";\n${text}`) })));
  expect(contract.operation('it').validate('request', { [field]: 'x' })).toMatchObject([
    { path: field, message: expect.stringContaining('must be') },
  ]);
});

test.each([
  [{ $ref: PROTO }, /events.yaml:\d+: .*may be any of shop.Ping, shop.Order/],
  [{ $ref: `${PROTO}#Ordre` }, /has no message "Ordre"/],
  ['syntax = "proto3";\nmessage A { B b = 1; }', /is not valid Protobuf: its line 2/],
  [{ type: 'object' }, /must be the text of a .proto file/],
])('the Protobuf schema %j fails its message, and says why', async (schema, problem) => {
  const contract = await loadContract(save(version3({ thing: protobuf(schema) })));
  expect(() => contract.operation('it').sample('request')).toThrow(problem);
});

test("a binding's key is sampled and checked", async () => {
  await using broker = await startKafka({ contract: keyed({ type: 'string', pattern: '^o-\\d$' }) });
  expect((await broker.publish('it', { id: 1 })).key).toMatch(/^o-\d$/);
  await expect(broker.publish('it', { id: 1 }, { key: 'x' })).rejects.toThrow('key:');

  const value = '{"id":1}';
  const events = await produce(broker, 'things', { key: 'o-1', value }, { key: 'x', value }, { value });
  expect(events.map(({ violations }) => violations.map((one) => one.path))).toEqual([[], ['key'], ['key']]);
});

test('a whole number as a key may be text or binary', async () => {
  await using broker = await startKafka({ contract: keyed({ type: 'integer', maximum: 7 }) });
  const keys = ['7', Buffer.from('00000007', 'hex'), Buffer.from('0000000000000008', 'hex')];
  const events = await produce(broker, 'things', ...keys.map((key) => ({ key, value: '{"id":1}' })));
  expect(events.map(({ violations }) => violations.length)).toEqual([0, 0, 1]);
});

test('a key in Avro is its value, even where its bytes are printable', async () => {
  await using broker = await startKafka({ contract: keyed(record({ name: 'string' })) });
  const name = 'a'.repeat(36);
  await produce(broker, 'things', { key: `H${name}`, value: '{"id":1}' });
  await broker.publish('it', { id: 1 }, { key: { name } });

  expect(broker).toHaveMessage({ key: { name } }, { count: 2 });
  expect(broker).toHaveMessage({ key: Buffer.from(`H${name}`) }, { count: 2 });
});

test('a tombstone is no violation, and an empty payload is one', async () => {
  await using broker = await startKafka({
    contract: keyed({ type: 'string' }),
    schemas: { things: WITH_ID },
  });
  expect(broker).not.toHaveMessage({ operation: 'it', key: 'b', body: null });
  const tombstone = await broker.publish('it', null, { key: 'a' });
  const [same] = await produce(broker, 'things', { key: 'a', value: null });
  broker.verify();
  const [empty] = await produce(broker, 'things', { key: 'a', value: '' });

  expect([tombstone, same, empty].map((one) => one!.body?.value)).toEqual([null, null, undefined]);
  expect(tombstone.raw).toHaveLength(0);
  expect(broker).toHaveMessage({ operation: 'it', body: null }, { count: 2 });
  expect(() => broker.verify()).toThrow('The payload is empty.');
});

test('a mock publishes a tombstone, and a fault makes one', async () => {
  await using broker = await startKafka();
  await using bank = await new EventMock('bank', broker).start();
  bank.returnFor('closed', new MockResponse().whenReceive(null).andPublish('accounts', null, { key: 'a' }));
  broker.on({ operation: 'closed' }).alter(() => null);
  await broker.publish('closed', { id: 1 });
  await broker.trace.settled({ quietFor: 0 });

  expect(broker.trace.messages.map((one) => String(one).includes('tombstone'))).toEqual([true, true]);
});

test("an address with dots and parameters leads to a mock, whatever MQTT's binding says", async () => {
  const channel = { address: 'orders.{region}.placed', parameters: { region: {} } };
  const operation = { bindings: { mqtt: { qos: 2, retain: true } } };
  const contract = save(version3({ thing: { payload: WITH_ID } }, { channel, operation }));
  await using broker = await startKafka({ contract });
  await using bank = await new EventMock('bank', broker).start();
  bank.returnFor('it', new MockResponse());
  await broker.publish('it', { id: 1 }, { parameters: { region: 'eu' } });
  await broker.trace.settled({ quietFor: 0 });

  expect(broker).toHaveMessage({ to: 'bank', url: 'orders.eu.placed', path: { region: 'eu' } });
  await expect(broker.publish('it', { id: 1 }, { qos: 1 })).rejects.toThrow('"qos" is for MQTT');
});
