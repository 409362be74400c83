import { ConnectionError, type FaultSelection, type Interceptor, type WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, MILK, PATIENTLY, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const ORDER = { operation: 'order' };
let calls: unknown[];
let interceptor: Interceptor;
let client: WSClient;

beforeEach(async () => {
  const server = await rig.soapServer();
  calls = server.calls;
  interceptor = await rig.interceptor(server);
  client = rig.client(interceptor);
});

async function order(customer = 'Ana', caller = client): Promise<string> {
  return (await caller.request('order', customer, MILK)).getChild('orderId').getContent();
}

test.each<[FaultSelection, string]>([
  [{}, 'xxxx'],
  [{ nth: 2 }, '.x..'],
  [{ times: 2 }, 'xx..'],
  [{ nth: 2, times: 2 }, '.xx.'],
])('%j chooses %s, counting only matches', async (selection, expected) => {
  interceptor.on(ORDER, selection).fail();
  let got = '';
  while (got.length < 4) {
    await client.request('getPrice', 'milk');
    got += (await client.exchange('order', 'Ana', MILK)).kind === 'fault' ? 'x' : '.';
  }
  expect(got).toBe(expected);
  interceptor.verify();
});

test('delay', async () => {
  interceptor.on(ORDER).delay(60);
  expect(await order()).toBe('o1');
  const [request, reply] = interceptor.trace.messages;
  expect(request?.injected).toEqual(['delay']);
  expect(reply!.time - request!.time).toBeGreaterThan(58);
});

test('hold keeps a request from the target until it is released', async () => {
  const hold = interceptor.on({ body: { customer: 'Ana' } }).hold();
  const held = order('Ana');
  expect((await hold.fired(PATIENTLY)).outcome).toBe('pending');
  expect(await order('Bia')).toBe('o1');
  hold.release();
  expect(await held).toBe('o2');
});

test('hold keeps a reply from the caller', async () => {
  const hold = interceptor.on({ ...ORDER, kind: 'response' }).hold();
  const held = order();
  await hold.fired(PATIENTLY);
  expect([calls.length, client.trace.length]).toEqual([1, 1]);
  hold.release();
  expect(await held).toBe('o1');
});

test('a held request still reaches the target after its caller has given up', async () => {
  const hold = interceptor.on(ORDER).hold();
  const controller = new AbortController();
  const held = failureOf(order('Ana', client.with({ signal: controller.signal })));
  await hold.fired(PATIENTLY);
  controller.abort();
  await held;
  await client.request('getPrice', 'milk');
  hold.release();
  await interceptor.trace.waitFor({ ...ORDER, kind: 'response', outcome: 'aborted' }, PATIENTLY);
  expect(calls).toHaveLength(2);
});

test.each(['reset', 'stop'] as const)('%s lets a held request go no further', async (end) => {
  const hold = interceptor.on(ORDER).hold();
  const held = failureOf(order());
  await hold.fired(PATIENTLY);
  await interceptor[end]();
  hold.release();
  expect(await held).toBeInstanceOf(ConnectionError);
  expect([calls, interceptor.trace.inFlight]).toEqual([[], []]);
});

test('drop: the target never hears of it', async () => {
  interceptor.on(ORDER, { times: 1 }).drop();
  await expect(order()).rejects.toThrow(ConnectionError);
  expect(await order()).toBe('o1');
  expect(interceptor).toHaveMessagesInOrder(
    { outcome: 'dropped', injected: ['drop'] },
    { outcome: 'delivered' },
  );
});

test('dropReply: the target has acted', async () => {
  interceptor.on(ORDER, { times: 1 }).dropReply();
  await expect(order()).rejects.toThrow(ConnectionError);
  expect(await order()).toBe('o2');
  expect(interceptor).toHaveMessage({ kind: 'response', outcome: 'dropped', body: { orderId: 'o1' } });
});

test('duplicate: the target acts again, and the caller gets the first reply', async () => {
  interceptor.on(ORDER).duplicate(2);
  expect(await order()).toBe('o1');
  expect(calls).toHaveLength(3);
  expect(interceptor).toHaveMessage(ORDER, 3);
  expect(interceptor).toHaveMessage({ kind: 'response', outcome: 'delivered' }, 1);
});

test('reorder lets the next request overtake', async () => {
  interceptor.on(ORDER, { nth: 1 }).reorder({ within: PATIENTLY.timeout });
  const first = order('Ana');
  await interceptor.trace.waitFor(ORDER, PATIENTLY);
  expect([await order('Bia'), await first]).toEqual(['o1', 'o2']);
  interceptor.verify();
});

test.each(['Soap11', 'Soap12'])(
  'fail answers with a declared fault instead of the target, in %s',
  async (port) => {
    interceptor.on({ operation: 'getPrice' }).fail('UnknownProduct', { name: 'milk' });
    const fault = await failureOf(client.with({ port }).request('getPrice', 'milk'));
    expect(fault).toMatchObject({ faultName: 'UnknownProduct', detail: { name: 'milk' } });
    expect(calls).toEqual([]);
    expect(interceptor).toHaveMessage({ kind: 'fault', injected: ['fail'] });
  },
);

test('alter changes a field of a request, compressed or not, and of a reply', async () => {
  interceptor.on(ORDER).alter('customer', 'Zé <&>');
  interceptor.on(ORDER).alter<number>('lines[0].quantity', (quantity) => quantity * 50);
  interceptor.on({ answers: ORDER }).alter('total', 'nine');
  const reply = await client.with({ compress: 'gzip' }).request('order', 'Ana', MILK);
  expect(calls).toEqual([{ customer: 'Zé <&>', lines: [{ name: 'milk', quantity: 100 }] }]);
  expect(reply).toMatchItem({ orderId: 'o1', total: 'nine' });
  expect(interceptor).toHaveMessage({ body: { customer: 'Zé <&>' }, injected: ['alter', 'alter'] });
});

test('verify reports a fault that could not be applied, and one that never fired', async () => {
  interceptor.on(ORDER).alter('custmer', 'Bia');
  interceptor.on(ORDER, { nth: 2 }).drop();
  expect(await order()).toBe('o1');
  expect(() => interceptor.verify()).toThrow(`The interceptor has 2 problems.

A fault could not be applied to order: its body has no field "custmer" to alter. Did you mean "customer"?

This fault never fired: drop on match 2 of { operation: "order" } (1 message matched)`);
  interceptor.reset();
  interceptor.verify();
});

test('a fault that could never fire is refused where it is written', () => {
  expect(() => interceptor.on({ operation: 'oder' }).drop()).toThrow('Did you mean "order"?');
  expect(() => interceptor.on({ operation: 'getPrice' }).fail('Unknown')).toThrow('UnknownProduct');
  expect(() => interceptor.on(ORDER, { nth: 0 }).drop()).toThrow('nth must be a whole number, 1 or more');
  expect(() => interceptor.on(ORDER).misroute('a')).toThrow('Only an event can be misrouted');
  expect(() => interceptor.on({ kind: 'response' }).duplicate()).toThrow('A reply cannot be duplicated');
});

test('a predicate of reorder that throws is a problem for verify, and the messages go on', async () => {
  const body = (): boolean => {
    throw new Error('No such field.');
  };
  interceptor.on(ORDER).reorder({ behind: { body }, within: 60_000 });
  void order().catch(() => undefined);
  await interceptor.trace.waitFor(ORDER, PATIENTLY);

  await client.request('getPrice', 'milk');

  expect(() => interceptor.verify()).toThrow('A fault could not be applied to getPrice: No such field.');
});
