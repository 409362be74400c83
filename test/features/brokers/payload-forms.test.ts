import { brotliCompressSync, deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { EventMock, MockResponse, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { TEST_BROKER_URL, testOn } from '../../support/test-broker';
import { useBroker } from './use-broker';

const ATTRIBUTES = { specversion: '1.0', id: 'e-1', source: '/shop', type: 'com.shop.placed' };
const TOTAL = { type: 'object', required: ['total'], properties: { total: { type: 'number' } } };
const ENVELOPE = {
  required: ['specversion', 'data'],
  properties: { specversion: {}, source: { const: '/shop' }, data: TOTAL },
};

describe('a compressed payload', () => {
  const stage = useBroker({ schemas: { orders: TOTAL }, limits: { maxBodyBytes: 1000 } });

  test('is read, validated, and altered in its compression', async () => {
    const [shop, bank] = [await stage.join('shop'), await stage.join('bank', 'orders')];
    stage.broker.on({ body: { total: 5 } }).alter('total', 6);
    await shop.publish('orders', gzipSync('{"total":5}'));
    await shop.publish('orders', gzipSync('{"total":"x"}'));
    await stage.settled();

    expect(bank.received.map(({ payload }) => gunzipSync(payload).toString())).toEqual([
      '{"total":6}',
      '{"total":"x"}',
    ]);
    expect(() => stage.broker.verify()).toThrow(/does not fit its schema: #2[^]*total/);
  });

  test.each([
    ['is cut off', gzipSync('{"total":5}').subarray(0, 15), 'not valid gzip'],
    ['grows past the limit', gzipSync(`{"total":5}${' '.repeat(2000)}`), 'maxBodyBytes'],
  ])('that %s shows no absence, and cannot be altered', async (_, payload, reason) => {
    stage.broker.on({ operation: 'other' }).alter('total', 6);
    const { raw } = await stage.broker.publish('other', payload);
    await stage.settled();

    expect(raw).toEqual(payload);
    expect(() => expect(stage.broker).not.toHaveMessage({ body: { total: 5 } })).toThrow(reason);
    expect(() => stage.broker.verify()).toThrow(reason);
  });

  testOn.headers.each([
    ['deflate', deflateSync('{"total":5}')],
    ['br', brotliCompressSync('{"total":5}')],
    ['gzip:UTF-8', gzipSync('{"total":5}')],
    ['ISO-8859-1', Buffer.from('{"total":5}')],
  ])('with the content encoding %s is read', async (coding, payload) => {
    const { body } = await stage.broker.publish('orders', payload, {
      headers: { 'content-encoding': coding },
    });

    expect(body?.value).toEqual({ total: 5 });
  });

  testOn.headers('is altered in the compression that its header names', async () => {
    stage.broker.on({}).alter('total', 6);
    const { raw } = await stage.broker.publish('orders', deflateSync('{"total":5}'), {
      headers: { 'content-encoding': 'deflate' },
    });

    expect(inflateSync(raw).toString()).toBe('{"total":6}');
  });
});

describe('a CloudEvent', () => {
  const stage = useBroker({ schemas: { data: TOTAL, whole: ENVELOPE, ids: { required: ['id'] } } });
  const structured = (data: unknown, more = {}): string => JSON.stringify({ ...ATTRIBUTES, ...more, data });

  test.each([
    ['plain', (text: string) => Buffer.from(text)],
    ['compressed', (text: string) => gzipSync(text)],
    ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('in a %s envelope goes by its type and its topic, and has its data as the body', async (_, write) => {
    const shop = await stage.join('shop');
    const bank = await new EventMock('bank', stage.broker).start();
    bank.returnFor('com.shop.placed', new MockResponse().whenReceive({ total: 5 }));
    await shop.publish('orders', write(structured({ total: 5 })));
    await stage.settled();

    expect(stage.broker.trace.messages).toMatchObject([{ operation: 'com.shop.placed', to: 'bank' }]);
    expect(stage.broker).toHaveMessage({ operation: 'orders', body: { total: 5 } });
    bank.verify();
  });

  test('keeps its envelope and its exact numbers when its data is altered', async () => {
    const [shop, bank] = [await stage.join('shop'), await stage.join('bank', 'orders')];
    const text = (total: number): string =>
      structured({ total, key: 0 }).replace('"key":0', '"key":12345678901234567890');
    stage.broker.on({ operation: 'com.shop.placed' }).alter('total', 6);
    await shop.publish('orders', text(5));
    await stage.settled();

    expect(bank.texts).toEqual([text(6)]);
  });

  test.each([
    ['data', structured({ total: 5 }), []],
    ['data', structured({ total: 'x' }), ['total']],
    ['whole', structured({ total: 5 }), []],
    ['whole', structured({ total: 'x' }, { source: '/other' }), ['source', 'data.total']],
    ['ids', structured({}), ['id']],
  ])('is validated by the schema for %s, whichever part that describes (%#)', async (topic, text, paths) => {
    await (await stage.join('shop')).publish(topic, text);

    expect(stage.broker.trace.messages[0]!.violations.map(({ path }) => path)).toEqual(paths);
  });

  const prefixes = TEST_BROKER_URL?.startsWith('amqp')
    ? ['cloudEvents_', 'cloudEvents:', 'ce-', 'ce_']
    : [''];
  testOn.headers.each(prefixes)('in binary mode is told by headers that start with "%s"', async (prefix) => {
    const headers = Object.fromEntries(
      Object.entries(ATTRIBUTES).map(([name, value]) => [prefix + name, value]),
    );
    const event = await stage.broker.publish('whole', { total: 5 }, { headers });

    expect([event.operation, event.body?.value, event.violations]).toEqual([
      'com.shop.placed',
      { total: 5 },
      [],
    ]);
  });

  testOn.amqp('or any event with no routing key is named after its exchange', async () => {
    const { operation, url } = await stage.broker.publish('', 1, { exchange: 'amq.fanout' });

    expect([operation, url]).toEqual(['amq.fanout', '']);
  });
});

describe.each(['orderid', 'data.order', 'order'])('with correlate: %s', (correlate) => {
  const stage = useBroker({ trace: new Trace({ correlate }) });

  test('a CloudEvent is in the conversation that its envelope or its data names', async () => {
    const event = await stage.broker.publish('orders', {
      ...ATTRIBUTES,
      orderid: 'o-1',
      data: { order: 'o-1' },
    });

    expect(event.conversation).toBe('o-1');
  });
});
