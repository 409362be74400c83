import { MockResponse, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, MILK, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

class Line {
  constructor(
    readonly name: string,
    readonly quantity: number,
  ) {}
}

test('calls send their data as it was when they were made, also while the contract loads', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  const client = rig.client(mock);
  const line = { name: 'milk', quantity: 0 };
  const calls = [1, 2, 3].map((quantity) => {
    line.quantity = quantity;
    return client.request('order', 'Ana', [line]);
  });
  await Promise.all(calls);
  for (const quantity of [1, 2, 3]) expect(mock).toHaveMessage({ body: { lines: [{ quantity }] } }, 1);
});

test('stubs keep their data as it was given, also before the mock starts', async () => {
  const mock = rig.stopping(new WSMock('store', STORE));
  const [request, reply] = [{ name: 'milk' }, { price: 1 }];
  mock.returnFor('getPrice', new MockResponse().whenReceive(request).replyWith(reply));
  request.name = 'tea';
  reply.price = 2;
  expect(await rig.client(await mock.start()).request('getPrice', 'milk')).toMatchItem({ price: 1 });
});

test('a function that changes the request does not rewrite the trace', async () => {
  const mock = await rig.mock();
  const spoil = ({ value }: { value: { lines: unknown[] } }): object => ({ lines: value.lines.splice(0) });
  mock.returnFor('order', new MockResponse().replyWithPartial(spoil).andThen(spoil));
  expect(await rig.client(mock).request('order', 'Ana', MILK)).toMatchItem({ lines: MILK });
  await mock.trace.settled({ timeout: 30_000 });
  expect(mock).toHaveMessage({ body: { lines: MILK } });
});

test("a class's instance serves as a message, a stub's partial and a pattern", async () => {
  const mock = await rig.mock();
  mock.returnFor('restock', new MockResponse().whenReceive(new Line('milk', 2)));
  await rig.client(mock).request('restock', new Line('milk', 2));
  expect(mock).toHaveMessage({ body: new Line('milk', 2) });
  expect(mock).not.toHaveMessage({ body: new Line('milk', 3) });
});

test('an empty partial is a wildcard, which a specific stub beats', async () => {
  const mock = await rig.mock();
  mock.returnFor('getPrice', new MockResponse().whenReceive('milk').replyWith(1));
  mock.returnFor('getPrice', new MockResponse().whenReceive({}).replyWith(2));
  expect(await rig.client(mock).request('getPrice', 'milk')).toMatchItem({ price: 1 });
  expect(await rig.client(mock).request('getPrice', 'tea')).toMatchItem({ price: 2 });
});

test('a second reply is refused, not lost', () => {
  // @ts-expect-error one reply only
  expect(() => new MockResponse().replyWith(1, 2)).toThrow('A reply is one value, not 2');
});

test('data that contains itself is a violation, not an endless copy', async () => {
  const order: Record<string, unknown> = { customer: 'Ana', lines: MILK };
  order.card = order;
  const refusal = await failureOf(rig.client(await rig.mock()).request('order', order));
  expect(refusal.name).toBe('ValidationError');
});
