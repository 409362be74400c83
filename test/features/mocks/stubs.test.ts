import { createClientAsync } from 'soap';
import { loadContract, MockResponse, UsageError, ValidationError, WSMock, type Item } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { send } from '../../support/soap-rig';
import { failureOf, MILK, PATIENTLY, priceRequest, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const when = (...args: unknown[]): MockResponse => new MockResponse().whenReceive(...args);

/** The price in the reply's bytes, or else its status. */
async function priceAt({ url }: WSMock, name = 'milk'): Promise<string> {
  const { status, text } = await send(url, priceRequest(name));
  return /price>([^<]+)</.exec(text)?.[1] ?? `HTTP ${status}`;
}

test("the soap package's client works from the published WSDL", async () => {
  const mock = await rig.mock();
  mock.returnFor(
    'getPrice',
    when('milk').replyWith(4.5),
    when('*').replyWithFault('UnknownProduct', { name: 'x' }),
  );
  const client = await createClientAsync(mock.wsdlUrl);
  const getPrice = client.getPriceAsync as (request: object) => Promise<unknown[]>;
  expect((await getPrice({ name: 'milk' }))[0]).toEqual({ price: 4.5 });
  await expect(getPrice({ name: 'gold' })).rejects.toMatchObject({
    root: { Envelope: { Body: { Fault: { detail: { UnknownProduct: { name: 'x' } } } } } },
  });
  mock.verify();
});

describe('whenReceive', () => {
  test.each<[string, unknown[]]>([
    ['positional values', ['Ana', MILK]],
    ['the first fields only', ['Ana']],
    ['a wildcard among them', ['*', [{ quantity: 2 }]]],
    ['a partial object', [{ lines: [{ name: 'milk' }] }]],
    ["jest's matchers", [{ customer: expect.stringMatching(/^A/), lines: expect.arrayContaining(MILK) }]],
    ['a matcher for the whole', [expect.objectContaining({ customer: 'Ana' })]],
    ['a predicate', [(order: Item) => order.getChild('customer').getContent() === 'Ana']],
  ])('takes %s', async (_, args) => {
    const mock = await rig.mock();
    mock.returnFor('order', when(...args).replyWith({ orderId: 'hit', total: 1 }));
    const client = rig.client(mock);
    expect(await client.request('order', 'Ana', MILK)).toMatchItem({ orderId: 'hit' });
    await expect(client.request('order', 'Bia', [{ name: 'tea', quantity: 1 }])).rejects.toThrow('no stub');
  });

  test.each([[[0, 1]], [[1, 0]]])('a specific stub beats the wildcard, in the order %j', async (order) => {
    const stubs = [when('*').replyWith(1), when('milk').replyWith(2)];
    const mock = (await rig.mock()).returnFor('getPrice', ...order.map((index) => stubs[index]!));
    expect([await priceAt(mock, 'tea'), await priceAt(mock)]).toEqual(['1', '2']);
  });

  test('among equals the latest wins, until it is used up', async () => {
    const mock = await rig.mock();
    mock.returnFor('getPrice', when('milk').replyWith(1), when(/^m/).replyWith(2).times(1));
    mock.returnFor('getPrice', when({ name: 'milk' }).replyWith(3).times(1));
    expect([await priceAt(mock), await priceAt(mock), await priceAt(mock)]).toEqual(['3', '2', '1']);
  });

  test('whenMessage asks for more than the body', async () => {
    const mock = await rig.mock();
    mock.returnFor(
      'getPrice',
      when('*')
        .whenMessage({ headers: { 'X-Vip': '1' } })
        .replyWith(1),
      when('*').replyWith(2),
    );
    expect((await send(mock.url, priceRequest(), { 'x-vip': '1' })).text).toContain('price>1<');
    expect(await priceAt(mock)).toBe('2');
  });

  test('whenMessage with a body narrows whenReceive, and does not replace it', async () => {
    const mock = await rig.mock();
    mock.returnFor('order', when('Ana').whenMessage({ body: { lines: MILK } }));
    await rig.client(mock).request('order', 'Ana', MILK);
    await expect(rig.client(mock).request('order', 'Bia', MILK)).rejects.toThrow('no stub');
  });
});

describe('a reply', () => {
  test('is a function of the request, which can hold state', async () => {
    const mock = await rig.mock();
    const stock = new Map<string, number>();
    type Line = (typeof MILK)[number];
    mock.returnFor(
      'restock',
      new MockResponse().replyWith<Line>(({ value }) => void stock.set(value.name, value.quantity)),
    );
    mock.returnFor(
      'getPrice',
      new MockResponse().replyWith<Line>(({ value }) => Promise.resolve(stock.get(value.name) ?? 0)),
    );
    expect(await priceAt(mock)).toBe('0');
    expect(await rig.client(mock).exchange('restock', 'milk', 7)).toMatchObject({
      status: 202,
      raw: Buffer.alloc(0),
    });
    expect(await priceAt(mock)).toBe('7');
    mock.verify();
  });

  test('is a sequence, whose last entry repeats', async () => {
    const mock = await rig.mock();
    mock.returnFor(
      'getPrice',
      new MockResponse().replyWithSequence(new MockResponse().replyWithFault(), 1, () => 2),
    );
    const prices = [await priceAt(mock), await priceAt(mock), await priceAt(mock), await priceAt(mock)];
    expect(prices).toEqual(['HTTP 500', '1', '2', '2']);
  });

  test('is a fault that a function chooses', async () => {
    const mock = await rig.mock();
    mock.returnFor(
      'getPrice',
      when('*').replyWith(({ value }) => new MockResponse().replyWithFault('UnknownProduct', value)),
    );
    await expect(rig.client(mock).request('getPrice', 'gold')).rejects.toMatchObject({
      detail: { name: 'gold' },
    });
  });

  test('is delayed', async () => {
    const mock = (await rig.mock()).returnFor('getPrice', when('*').withDelay(60).replyWith(1));
    expect(await priceAt(mock)).toBe('1');
    const [request, reply] = mock.trace.messages;
    expect(reply!.time - request!.time).toBeGreaterThan(58);
  });

  test('never comes, until the caller gives up', async () => {
    const mock = (await rig.mock()).returnFor('getPrice', when('*').neverReply());
    const controller = new AbortController();
    const call = failureOf(rig.client(mock, { signal: controller.signal }).request('getPrice', 'milk'));
    await mock.trace.waitFor({}, PATIENTLY);
    controller.abort();
    await Promise.all([call, mock.trace.waitFor({ outcome: 'aborted' }, PATIENTLY)]);
    expect(mock.trace.length).toBe(1);
  });

  test('is a dropped connection', async () => {
    const mock = (await rig.mock()).returnFor('getPrice', when('*').dropConnection());
    await expect(priceAt(mock)).rejects.toMatchObject({ code: 'ECONNRESET' });
    expect(mock.trace.messages).toMatchObject([{ outcome: 'failed' }]);
  });

  test('breaks the contract on purpose', async () => {
    const mock = (await rig.mock()).returnFor(
      'getPrice',
      when('*').replyWith('free').with({ validate: false }),
    );
    expect(await priceAt(mock)).toBe('free');
    expect(mock).not.toBeValid();
  });
});

describe('a wrong stub', () => {
  test.each<[string, MockResponse, new (...args: never[]) => Error, RegExp]>([
    ['getPrise', when('*'), UsageError, /Did you mean "getPrice"\?/],
    ['getPrice', when({ nmae: 'milk' }), ValidationError, /nmae: .*Did you mean "name"\?/],
    ['restock', when('milk', 'two'), ValidationError, /quantity: .*"two"/],
    ['getPrice', when('*').replyWith('free'), ValidationError, /price: .*"free"/],
    ['getPrice', when('*').replyWithSequence(1, { prise: 2 }), ValidationError, /Did you mean "price"\?/],
    ['order', when('*').replyWith({ total: 1 }), ValidationError, /orderId: /],
    ['getPrice', when('*').replyWithFault('UnknownProdct'), UsageError, /Did you mean "UnknownProduct"\?/],
  ])('for %s fails where it is added, or else at the start (%#)', async (operation, stub, type, words) => {
    const contract = await loadContract(STORE);
    const errors = [
      await failureOf(() => new WSMock('store', contract).returnFor(operation, stub)),
      await failureOf(rig.stopping(new WSMock('store', STORE)).returnFor(operation, stub).start()),
    ];
    for (const error of errors) {
      expect(error).toBeInstanceOf(type);
      expect(error.message).toMatch(words);
    }
  });

  test('that is changed after it was added fails too, rather than be ignored', async () => {
    const stub = when('milk');
    (await rig.mock()).returnFor('getPrice', stub);
    expect(() => stub.replyWith(1)).toThrow('This MockResponse was given to a mock already');
  });

  test('with an unknown compression is refused', () => {
    expect(() => when('*').with({ compress: 'zip' as 'gzip' })).toThrow('Did you mean "gzip"?');
  });
});
