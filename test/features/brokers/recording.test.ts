import { Broker, LimitError, Trace, ValidationError } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';
import { PATIENTLY, startTestBroker, TEST_BROKER_URL } from '../../support/test-broker';
import { useBroker } from './use-broker';

describe('the trace of events', () => {
  const stage = useBroker();

  test('knows who published, who received and who acknowledged', async () => {
    const shop = await stage.join('shop');
    await stage.join('bank', 'ordered');
    await stage.join('audit', '#');
    await stage.join('shipper', 'paid');
    await shop.publish('ordered', '{"id":7,"total":12345678901234567890.5}');
    await stage.settled();

    const [event, ...others] = stage.broker.trace.messages;
    expect(others).toEqual([]);
    expect(event).toMatchObject({
      kind: 'event',
      from: 'shop',
      operation: 'ordered',
      outcome: 'acknowledged',
    });
    expect(event!.body?.value).toEqual({ id: 7, total: '12345678901234567890.5' });
    expect(event!.deliveries.map(({ to, outcome }) => `${to} ${outcome}`).sort()).toEqual([
      'audit acknowledged',
      'bank acknowledged',
    ]);
  });

  test('tells the services of one role apart, and leaves an anonymous client unknown', async () => {
    const { broker } = stage;
    await using second = await Peer.connect(await broker.urlFor('shop', { service: 'shop-2' }), 'two', 'b');
    await using stranger = await Peer.connect(broker.url, 'stranger', 'a');
    await second.publish('a', '1');
    await stranger.publish('b', '2');
    await stage.settled();

    expect(broker.trace.messages.map((one) => [one.from, one.fromService, one.to, one.toService])).toEqual([
      ['shop', 'shop-2', undefined, undefined],
      [undefined, undefined, 'shop', 'shop-2'],
    ]);
    expect(await broker.urlFor('shop', { service: 'shop-2' })).not.toBe(await broker.urlFor('shop'));
  });

  test('records an event that nobody wants', async () => {
    const message = await stage.broker.publish('unheard', { a: 1 });
    await stage.settled();
    expect(String(message)).toBe('#1 test -> (nobody) unheard event { a: 1 }');
  });

  test('gives each of many identical events its own delivery', async () => {
    const clock = await stage.join('clock');
    await stage.join('view', 'tick');
    await Promise.all(Array.from({ length: 200 }, () => clock.publish('tick', '')));
    await stage.settled();
    expect(stage.broker.trace.messages.map(({ deliveries }) => deliveries.length)).toEqual(
      Array(200).fill(1),
    );
  });

  test('passes payloads on byte for byte', async () => {
    const payloads = [
      Buffer.alloc(0),
      Buffer.from('\ufeff{ "a" : 1.0 }\r\n'),
      Buffer.from('<order id="7"><item>milk</item></order>'),
      Buffer.from('plain'),
      Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
      Buffer.alloc(3_000_001, 'large\xce', 'latin1'),
    ];
    const shop = await stage.join('shop');
    const bank = await stage.join('bank', 'größe');
    for (const payload of payloads) await shop.publish('größe', payload);
    await stage.settled();

    const { messages } = stage.broker.trace;
    const areAlike = payloads.map((sent, index) => [
      sent.equals(bank.received[index]!.payload),
      sent.equals(messages[index]!.raw),
    ]);
    expect(areAlike).toEqual(payloads.map(() => [true, true]));
    expect(messages.slice(0, 4).map(({ body }) => body?.value)).toEqual([
      undefined,
      { a: 1 },
      { '@id': '7', item: 'milk' },
      'plain',
    ]);
  });

  test('counts an event as in flight from its publish, through a chain of services', async () => {
    const relay = await stage.join('relay', 'count');
    relay.onEvent((_, payload) => {
      if (Number(payload) < 50) void relay.publish('count', String(Number(payload) + 1));
    });
    const first = stage.broker.publish('count', 1);
    const event = await stage.broker.trace.waitFor({ operation: 'count' }, PATIENTLY);
    expect(stage.broker.trace.inFlight).toEqual([event]);
    await first;
    await stage.settled();
    expect(relay.texts).toHaveLength(50);
  });

  test('keeps conversations apart by a traceparent in the envelope', async () => {
    const shop = await stage.join('shop');
    const envelope = (digit: string): string =>
      JSON.stringify({ traceparent: `00-${digit.repeat(32)}-${'b'.repeat(16)}-01` });
    for (const digit of ['1', '2', '1']) await shop.publish('ordered', envelope(digit));
    expect(stage.broker.trace.conversations().map(({ length }) => length)).toEqual([2, 1]);
  });
});

describe('payloads', () => {
  const order = { type: 'object', required: ['id'], properties: { id: { type: 'integer' } } };
  const stage = useBroker({
    operationField: 'type',
    schemas: { orders: order, Paid: { required: ['sum'] } },
  });

  test('name their operation in the chosen field, or else by their topic', async () => {
    await stage.broker.publish('events', { type: 'Shipped' });
    await stage.broker.publish('events', 'no JSON');
    expect(stage.broker.trace.messages.map(({ operation, url }) => [operation, url])).toEqual([
      ['Shipped', 'events'],
      ['events', 'events'],
    ]);
  });

  test("that break their schema still arrive, and fail verify() with the sender's name", async () => {
    const shop = await stage.join('shop');
    const bank = await stage.join('bank', '#');
    await shop.publish('orders', '{"id":1}');
    stage.broker.verify();
    await shop.publish('orders', '{"id":"x","password":"hunter2"}');
    await shop.publish('orders', '{"id":');
    await shop.publish('events', '{"type":"Paid"}');
    await stage.settled();

    expect(bank.received).toHaveLength(4);
    expect(() => stage.broker.verify()).toThrow(
      /3 problems[^]*#2 shop -> bank[^]*\n {2}id: [^]*not valid JSON[^]*sum/,
    );
    expect(() => stage.broker.verify()).not.toThrow(/hunter2/);
  });

  test('from a test are refused if they break their schema, unless that is the point', async () => {
    await expect(stage.broker.publish('orders', { id: 'x' })).rejects.toThrow(ValidationError);
    const message = await stage.broker.publish('orders', { id: 'x' }, { validate: false });
    expect(message.violations).toHaveLength(1);
    expect(stage.broker.trace.length).toBe(1);
    stage.broker.verify();
  });
});

test('an event past the size limit ends its connection, and every wait', async () => {
  await using broker = await startTestBroker({ limits: { maxBodyBytes: 1000 } });
  await using shop = await Peer.connect(await broker.urlFor('shop'), 'shop');
  shop.publish('big', Buffer.alloc(1001)).catch(() => {});
  await expect(broker.trace.waitFor({ operation: 'big' }, PATIENTLY)).rejects.toThrow(
    /connection of shop .* 1001 bytes .* limits.maxBodyBytes/,
  );
  await shop.closed;
  await expect(broker.publish('big', Buffer.alloc(1001))).rejects.toThrow(LimitError);
});

test('a shared trace groups events by the field that it was given', async () => {
  const trace = new Trace({ correlate: { ordered: 'id', paid: 'orderId' } });
  await using broker = await new Broker(TEST_BROKER_URL, { trace, ...PATIENTLY }).start();
  await broker.publish('ordered', { id: 'a' });
  await broker.publish('ordered', { id: 'b' });
  await broker.publish('paid', { orderId: 'a' });
  expect(trace.messages.map(({ conversation }) => conversation)).toEqual(['a', 'b', 'a']);
});
