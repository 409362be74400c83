import { EventMock, loadContract, MockResponse, type Message } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { TEST_BROKER_URL, testOn } from '../../support/test-broker';
import {
  ATTRIBUTES,
  avroOf,
  brokerFor,
  documentOf,
  envelopeOf,
  inBase64,
  objectOf,
  sendTo,
  TEXT,
  WHOLE,
} from './small-document';

const TOTAL = objectOf({ total: WHOLE });
const MARKED = { contentType: 'application/cloudevents+json', payload: TOTAL };
const around = (data: unknown, more = {}): object => ({ ...ATTRIBUTES, ...more, data });
const only = (payload: object): object => ({ Order: { payload } });
const sent = ({ raw }: Message): unknown => JSON.parse(raw.toString());

test.each<[string, object, unknown, string[]]>([
  ['data with an id and a type', only(objectOf({ id: TEXT, type: TEXT })), around({ id: 5 }), ['type', 'id']],
  ['data with a source', only(objectOf({ source: TEXT })), around({ source: 5 }), ['source']],
  ['an envelope that fixes its type', only(objectOf({ type: { const: ATTRIBUTES.type } })), around({}), []],
  [
    'an envelope with an extension',
    only(objectOf({ tenant: TEXT, data: TOTAL })),
    around({}, { tenant: 'a' }),
    ['data.total'],
  ],
  [
    'data with an optional "data"',
    only(objectOf({ total: WHOLE, data: TOTAL }, ['total'])),
    around({ total: 1 }),
    [],
  ],
  [
    'data with an id and an optional "data"',
    only(objectOf({ id: WHOLE, data: TEXT }, ['id'])),
    around({ id: 1 }),
    [],
  ],
  ['a plain payload where an envelope is due', { Order: MARKED }, { total: 1 }, ['']],
  ['an envelope where one is due', { Order: MARKED }, around({ total: 1 }), []],
  ['a type that names no message', { 'com.shop.placed': { payload: TOTAL } }, around({ total: 1 }), ['type']],
  ['a type that names a message', { a: { name: ATTRIBUTES.type, payload: TOTAL } }, around({ total: 1 }), []],
  ['a message named after a class', { 'com.shop.OrderDto': { payload: TOTAL } }, around({ total: 1 }), []],
  ['JSON in base64', only(TOTAL), inBase64('{"total":1}'), []],
  ['wrong JSON in base64', only(TOTAL), inBase64('{"total":"x"}'), ['total']],
  [
    'JSON in base64, by an envelope',
    { Paid: envelopeOf(ATTRIBUTES.type, TOTAL) },
    inBase64('{"total":1}'),
    [],
  ],
  [
    'an envelope that asks for base64',
    only(objectOf({ specversion: TEXT, data_base64: TEXT })),
    inBase64('{}'),
    [],
  ],
  ['Avro in base64', { Row: avroOf({ total: 'int' }) }, inBase64('\x02', 'application/avro'), []],
  [
    'text as the data',
    { Note: { contentType: 'text/plain', payload: { ...TEXT, maxLength: 2 } } },
    around('hi'),
    [],
  ],
])('%s has the right violations', async (_, messages, payload, paths) => {
  await using broker = await brokerFor(messages);
  const { violations } = await sendTo(broker, payload);

  expect(violations.map(({ path }) => path).sort()).toEqual(paths.toSorted());
});

testOn.headers('in binary mode, an extension has the type that its schema gives', async () => {
  await using broker = await brokerFor(
    only(objectOf({ specversion: TEXT, seq: WHOLE, late: { type: 'boolean' }, data: TOTAL })),
  );
  const prefix = TEST_BROKER_URL?.startsWith('amqp') ? 'cloudEvents_' : '';
  const publish = (seq: string): Promise<Message> => {
    const marks = Object.entries({ ...ATTRIBUTES, seq, late: 'true' }).map(
      ([name, text]) => [prefix + name, text] as const,
    );
    return broker.publish('orders', '{"total":1}', { headers: Object.fromEntries(marks) });
  };

  expect((await publish('5')).violations).toEqual([]);
  await expect(publish('five')).rejects.toThrow('seq: expected an integer');
});

test.each([
  ['JSON', only(TOTAL), '{"total":1}', '{"total":2}'],
  ['Avro', { Row: avroOf({ total: 'int' }) }, '\x02', '\x04'],
])('%s in data_base64 is altered in its envelope', async (_, messages, before, after) => {
  await using broker = await brokerFor(messages);
  broker.on({ body: { total: 1 } }).alter('total', 2);

  expect(sent(await sendTo(broker, inBase64(before)))).toEqual(inBase64(after));
});

test("a contract's own sample of an envelope has the version and the content type that SDKs take", async () => {
  const contract = await loadContract(
    documentOf(only(objectOf({ specversion: TEXT, datacontenttype: TEXT }))),
  );

  expect(contract.operation('takeOrder').sample('request')).toEqual({
    specversion: '1.0',
    datacontenttype: 'application/json',
  });
});

describe('data that is published alone', () => {
  test('gets the envelope of the message that it fits', async () => {
    await using broker = await brokerFor({
      Paid: envelopeOf('paid', TOTAL),
      Refunded: envelopeOf('refunded', objectOf({ reason: TEXT })),
      Noted: envelopeOf('noted', objectOf({ total: WHOLE, note: TEXT })),
    });

    for (const [type, data] of Object.entries({
      paid: { total: 1 },
      refunded: { reason: 'x' },
      noted: { total: 1, note: 'x' },
    }))
      expect(sent(await broker.publish('takeOrder', data))).toMatchObject({ type, data });
  });

  test.each([[{ total: 1 }], [undefined]])('or sampled (%j) has attributes that SDKs take', async (data) => {
    const attributes = { specversion: TEXT, time: TEXT, datacontenttype: TEXT, dataschema: TEXT };
    await using broker = await brokerFor(only(objectOf({ ...attributes, data: TOTAL })));

    expect(sent(await broker.publish('takeOrder', data))).toEqual({
      ...{ specversion: '1.0', source: '/rehearsal', type: 'Order', datacontenttype: 'application/json' },
      id: expect.stringMatching(/^[\da-f-]{36}$/) as unknown,
      time: expect.stringMatching(/^\d{4}-.*T.*Z$/) as unknown,
      dataschema: expect.stringMatching(/^\w+:/) as unknown,
      data: data ?? { total: expect.any(Number) as unknown },
    });
  });

  test('gets an envelope where only the content type asks for one, and a whole event keeps its own', async () => {
    await using broker = await brokerFor({ [ATTRIBUTES.type]: MARKED });
    const data = { total: 1 };

    expect(sent(await broker.publish('takeOrder', data))).toMatchObject({
      specversion: '1.0',
      type: ATTRIBUTES.type,
      data,
    });
    expect(sent(await broker.publish('takeOrder', around(data)))).toEqual(around(data));
  });
});

describe('publishing under a contract', () => {
  const start = () =>
    brokerFor(
      { Placed: { payload: TOTAL }, Cancelled: { payload: objectOf({ reason: TEXT }) } },
      { address: 'orders/{id}/news', parameters: { id: { default: '7' } } },
    );

  test.each([
    ['takeOrdr', 'takeOrder'],
    ['Canceled', 'Cancelled'],
    ['orders/8/nws', 'orders/8/news'],
  ])('refuses %s as a slip for %s, unless that is waived', async (name, meant) => {
    await using broker = await start();

    await expect(broker.publish(name, 'junk')).rejects.toThrow(`Did you mean "${meant}"?`);
    expect((await broker.publish(name, 'junk', { validate: false })).url).toBe(name);
    expect((await broker.publish('audit', 'junk')).url).toBe('audit');
  });

  test("takes a message's name, or an address with its parameters", async () => {
    await using broker = await start();
    await using shop = await new EventMock('shop', broker).start();
    shop.returnFor('Placed', new MockResponse().andPublish('Cancelled'));
    await broker.publish('orders/{id}/news', { total: 1 }, { parameters: { id: '8' } });
    await broker.trace.settled();

    expect(broker).toHaveMessage({ from: 'shop', url: 'orders/8/news', body: { reason: /./ } });
    await expect(broker.publish('Cancelled', { total: 1 })).rejects.toThrow('reason: is required');
  });
});
