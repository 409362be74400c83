import {
  Broker,
  ConnectionError,
  injectMutant,
  Interceptor,
  messageMutants,
  MockResponse,
  RSClient,
  RSMock,
  SoapFault,
  Trace,
  WSClient,
  WSMock,
  type MessageMutant,
} from 'choreo-rehearsal';
import { connectAsync, type MqttClient } from 'mqtt';
import { PATIENTLY } from '../../support/test-broker';

const SETTLE = { ...PATIENTLY, quietFor: 0 };

function idsOf(source: Trace, ignore?: string[]): string[] {
  return messageMutants(source, { ignore }).map(({ id }) => id);
}

function named(mutants: readonly MessageMutant[], ending: string): MessageMutant {
  const mutant = mutants.find(({ id }) => id.endsWith(ending));
  if (mutant === undefined)
    throw new Error(`No "${ending}" among:\n${mutants.map(({ id }) => id).join('\n')}`);
  return mutant;
}

test("each sort of message gives its mutants once, and the test's own give none", () => {
  const pay = { from: 'shop', to: 'bank', operation: 'pay', body: { from: 'a', to: 'b', sum: 1, id: 'x' } };
  const trace = Trace.from([{ from: 'test', to: 'shop', operation: 'buy', body: { sum: 1 } }, pay]);

  expect(idsOf(trace, ['id'])).toEqual(
    ['omit', 'duplicate', 'change from', 'change to', 'change sum', 'swap from and to'].map(
      (change) => `shop -> bank pay: ${change}`,
    ),
  );
  expect(() => messageMutants(trace, { ignore: [1 as never] })).toThrow('ignore takes the paths of fields');
  expect(() => injectMutant(trace as never, named(messageMutants(trace), 'omit'))).toThrow('needs a run');
});

describe('events', () => {
  const schema = { properties: { count: { maximum: 5 }, size: { enum: ['S', 'XL'] }, fixed: { const: 1 } } };
  const FIRST = { count: 5, size: 'S', fixed: 1, from: 'a', to: 'b' };
  const SECOND = { ...FIRST, size: 'XL' };
  let broker: Broker;
  let clients: MqttClient[];
  let heard: unknown[];
  let mutants: MessageMutant[];

  async function play(): Promise<void> {
    await broker.reset();
    heard = [];
    for (const event of [FIRST, SECOND])
      await clients[0]?.publishAsync('ordered', JSON.stringify(event), { qos: 1 });
    await broker.trace.settled(SETTLE);
  }

  beforeAll(async () => {
    broker = await new Broker({ schemas: { ordered: schema }, ...PATIENTLY }).start();
    clients = await Promise.all(
      ['shop', 'bank'].map(async (role) => connectAsync(await broker.urlFor(role))),
    );
    await clients[1]
      ?.on('message', (_topic, payload) => heard.push(JSON.parse(String(payload))))
      .subscribeAsync('ordered', { qos: 1 });
    await play();
    mutants = messageMutants(broker);
  });

  afterAll(async () => {
    await Promise.all(clients.map((client) => client.endAsync(true)));
    await broker.stop();
  });

  test.each([
    ['omit', []],
    ['duplicate', [FIRST, FIRST, SECOND, SECOND]],
    ['reorder', [SECOND, FIRST]],
    ['change count', [FIRST, SECOND].map((event) => ({ ...event, count: 4 }))],
    ['change size', [SECOND, FIRST]],
    ['swap from and to', [FIRST, SECOND].map((event) => ({ ...event, from: 'b', to: 'a' }))],
  ])(
    '%s: the consumer and the trace see the same, across resets, until it is removed',
    async (ending, expected) => {
      const injection = injectMutant(broker, named(mutants, ending));
      for (let round = 0; round < 2; round++) {
        await play();
        expect(heard).toEqual(expected);
        expect(broker.trace.messages.map(({ body, injected }) => [body?.value, injected])).toEqual(
          expected.map((event) => [event, []]),
        );
        broker.verify();
      }
      expect(injection.messages).not.toEqual([]);

      injection.remove();
      await play();
      expect(heard).toEqual([FIRST, SECOND]);
    },
  );

  test('misroute publishes where nobody listens', async () => {
    const injection = injectMutant(broker, named(mutants, 'misroute'));
    await play();
    injection.remove();

    expect([heard, broker.trace.messages[0]?.url]).toEqual([[], 'misrouted-ordered']);
  });

  test('no mutant breaks the schema', () => {
    expect(
      mutants.filter(({ fields = [] }) => fields.includes('fixed') || fields.join() === 'size,from'),
    ).toEqual([]);
  });
});

describe('SOAP calls', () => {
  const ORDER = { customer: 'Ana', lines: [{ name: 'milk', quantity: 2 }] };

  async function under(ending: string): Promise<{ reply: unknown; received: unknown[]; recorded: number }> {
    await using store = await new WSMock('store', 'docs/samples/store.wsdl').start();
    store.returnFor('order', new MockResponse().replyWith({ orderId: 'o-1', total: 2.5 }));
    await using interceptor = await new Interceptor().intercept().from('shop').to(store);
    const client = new WSClient(interceptor.wsdlUrl);
    await client.request('order', ORDER);
    injectMutant(interceptor, named(messageMutants(interceptor), ending));
    interceptor.reset();
    store.trace.reset();
    const reply = await client.request('order', ORDER).then(
      ({ value }) => value,
      (error: unknown) => error,
    );
    interceptor.verify();
    const received = store.trace.filter({}).messages.map(({ body }) => body?.value);
    return { reply, received, recorded: interceptor.getInterceptedMessages().length };
  }

  test.each([
    ['omit', { reply: expect.any(ConnectionError) as unknown, received: [], recorded: 0 }],
    ['duplicate', { received: [ORDER, ORDER], recorded: 2 }],
    ['fault', { reply: expect.any(SoapFault) as unknown, received: [ORDER] }],
    ['order: change lines[0].quantity', { received: [{ lines: [{ quantity: 3 }] }] }],
    ['response: change total', { reply: { orderId: 'o-1', total: 3.5 } }],
  ])('%s', async (ending, expected) => {
    expect(await under(ending)).toMatchObject(expected);
  });
});

test('a REST enumeration gets another of its values, though only one was seen', async () => {
  await using orders = await new RSMock('orders', 'examples/orders/contracts/orders.yaml').start();
  const order = { orderId: 'o', customerId: 'c', total: 1, status: 'APPROVED' };
  orders.returnFor('getOrder', new MockResponse().replyWith(order));
  await using interceptor = await new Interceptor().intercept().to(orders);
  const client = new RSClient({ endpoint: interceptor.url });
  await client.get('/orders/o');

  injectMutant(interceptor, named(messageMutants(interceptor), 'change status'));

  const status: unknown = expect.stringMatching(/^(PENDING|REJECTED)$/);
  expect((await client.get('/orders/o')).body.value).toEqual({ ...order, status });
});
