import fc from 'fast-check';
import {
  GrpcClient,
  GrpcMock,
  injectMutant,
  Interceptor,
  messageMutants,
  MockResponse,
  type Operation,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { saved } from '../secrets/shown';
import { fixtureMethods, read, VALUE_FIXTURES, written } from './message-bytes';

const KINDS = `${VALUE_FIXTURES}/kinds.proto`;
const ORDER = 'type.googleapis.com/kinds.Order';
const NAMES = [
  'Scalar',
  'List',
  'Map',
  'Place',
  'Know',
  'Grow',
  'Time',
  'Wrap',
  'Json',
  'Pack',
  'Old',
  'Modern',
];
let methods: Record<string, Operation>;

beforeAll(async () => {
  methods = await fixtureMethods();
});

describe('generated values', () => {
  test.each(NAMES)('of %s are valid, and exactly as decoding gives them', (name) => {
    const operation = methods[name];
    for (const direction of ['request', 'response'] as const) {
      const samples = [1, 2, 3].map((seed) => operation.sample(direction, { seed }));
      for (const value of [
        ...samples,
        ...fc.sample(operation.arbitrary(direction), { seed: 1, numRuns: 25 }),
      ])
        expect(read(operation, written(operation, value, direction), direction)).toEqual({
          value,
          violations: [],
        });
    }
  });

  test('a sample has no default, so each of its fields is on the wire', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const values = ['Scalar', 'Place'].flatMap((name) =>
        Object.values(methods[name].sample('request', { seed }) as object),
      );

      expect(values.filter((value) => !value || value === 'STATE_UNSPECIFIED')).toEqual([]);
    }
  });

  test('arbitraries reach the bounds of 64 bits, and each member of a oneof', () => {
    const drawn = (name: string) =>
      fc.sample(methods[name].arbitrary('request'), { seed: 1, numRuns: 200 }) as Record<string, unknown>[];
    const payments = drawn('Place').map((order) =>
      ['voucher', 'barter', 'on_account'].filter((key) => key in order).join(),
    );

    expect(drawn('Scalar').flatMap(Object.values)).toEqual(
      expect.arrayContaining(['-9223372036854775808', '18446744073709551615', NaN]),
    );
    expect(new Set(payments)).toEqual(new Set(['', 'voucher', 'barter', 'on_account']));
  });
});

test('a partial reply gets its required fields, whichever names it uses', async () => {
  const proto = `${VALUE_FIXTURES}/proto2.proto`;
  await using mock = await new GrpcMock('post', proto).start();
  mock.returnFor('Send', new MockResponse().replyWithPartial({ parcelId: 7, stop: [{}] }));

  const { value } = await new GrpcClient(proto, { endpoint: mock.url }).request(
    'Send',
    methods.Old.sample('request'),
  );

  expect(value).toMatchObject({
    parcel_id: 7,
    to: { postal_code: expect.any(String) },
    stop: [{ city: expect.any(String) }],
  });
  expect(value).not.toHaveProperty('weight');
});

describe('a pattern', () => {
  let mock: GrpcMock;
  const at = new Date('2030-01-31T12:00:00Z');

  beforeAll(async () => {
    mock = await new GrpcMock('kinds', KINDS, { fallback: 'sample' }).start();
    const client = new GrpcClient(KINDS, { endpoint: mock.url });
    await client.request('Place', { state: 9, '#unknown': Buffer.from([0x78, 1]) });
    await client.request('Know', {
      at,
      a_float: 0.1,
      an_int64: 2n ** 60n,
      extra: { '@type': ORDER, state: 'OPEN' },
    });
    await client.request('Map', { by_int32: { 5: { sku: 'TEA' } } });
  });
  afterAll(() => mock.stop());

  test.each([
    ['Place', { order_id: 0, customer_email: '', lines: [], priority: undefined }],
    ['Place', { state: 9, '#unknown': Buffer.from([0x78, 1]) }],
    ['Know', { at }],
    ['Know', { at: at.toISOString() }],
    ['Know', { at: '2030-01-31T12:00:00Z', a_float: 0.1, an_int64: 2n ** 60n }],
    ['Know', { extra: { '@type': ORDER, state: 'OPEN', order_id: 0 } }],
    ['Map', { labels: {}, by_int32: { 5: { quantity: 0 } } }],
  ])('matches a request to %s: %p', (operation, body) => {
    expect(mock).toHaveMessage({ kind: 'request', operation, body });
  });

  test('on a default does not match an absent field that has presence', () => {
    expect(mock).not.toHaveMessage({ kind: 'request', operation: 'Place', body: { priority: 0 } });
  });

  test.each([
    ['Place', { lines: [{ quantiy: 1 }] }, 'Did you mean "quantity"?'],
    ['Place', { mail: 'a' }, 'Did you mean "customer_email"?'],
    ['Place', { state: 'SHIPED' }, 'Did you mean "SHIPPED"?'],
    ['Place', { state: 2 }, 'is never received as 2; write "SHIPPED"'],
    ['Place', { state: 'STARTED' }, 'write "OPEN"'],
    ['Know', { at: '2030-01-31T13:00:00+01:00' }, 'write "2030-01-31T12:00:00Z"'],
    ['Know', { took: '1.500s' }, 'write "1.5s"'],
    ['Know', { a_float: 0.123456789 }, 'write 0.12345679'],
    ['Know', { extra: { '@type': 'kinds.Order' } }, `write "${ORDER}"`],
    ['Know', { extra: { '@type': ORDER, stat: 'OPEN' } }, 'Did you mean "state"?'],
    ['Map', { by_int32: { five: {} } }, 'can be no key here, where each is an integer'],
  ])('that could never match a request to %s is refused: %p', (operation, body, advice) => {
    expect(() => expect(mock).not.toHaveMessage({ kind: 'request', operation, body })).toThrow(advice);
    expect(() => mock.returnFor(operation, new MockResponse().whenReceive(body))).toThrow(advice);
  });
});

describe('on its way through', () => {
  const unknown = { '#unknown': Buffer.from([0x78, 1]) };
  const order = { order_id: '9007199254740993', state: 'OPEN', gift: { sku: 'TEA', ...unknown }, ...unknown };

  test('an altered reply and a replayed one keep their unknown fields', async () => {
    await using mock = await new GrpcMock('kinds', KINDS).start();
    mock.returnFor('Place', new MockResponse().replyWith(order));
    await using interceptor = await new Interceptor().intercept().from('shop').to(mock);
    interceptor.on({ kind: 'response' }).alter('gift.quantity', 3);
    const client = new GrpcClient(KINDS, { endpoint: interceptor.url });

    const altered = await client.request('Place');
    const fallback = { replay: (await saved(client.trace)).loaded };
    await using double = await new GrpcMock('kinds', KINDS, { fallback }).start();
    const replayed = await client.with({ endpoint: double.url }).request('Place');

    expect(altered.value).toMatchObject({ ...order, gift: { ...order.gift, quantity: 3 } });
    expect(replayed.value).toEqual(altered.value);
  });

  test.each([
    [
      'Place',
      { order_id: '9007199254740993', state: 'OPEN', on_account: true },
      ['order_id', 'state', 'on_account'],
    ],
    ['Know', { at: '2030-01-31T12:00:00Z', took: '1.5s', a_float: 0.5 }, ['at', 'took', 'a_float']],
  ])('a mutant changes a reply to %s within its contract', async (method, reply, fields) => {
    await using mock = await new GrpcMock('kinds', KINDS).start();
    mock.returnFor(method, new MockResponse().replyWith(reply));
    await using interceptor = await new Interceptor().intercept().from('shop').to(mock);
    const client = new GrpcClient(KINDS, { endpoint: interceptor.url });
    await client.request(method);
    const changes = messageMutants(interceptor).filter(
      ({ operator, message }) => operator === 'change' && message.kind === 'response',
    );

    for (const field of fields) {
      const injection = injectMutant(
        interceptor,
        changes.find((mutant) => mutant.fields[0] === field),
      );
      expect((await client.request(method)).value[field]).not.toEqual(reply[field]);
      injection.remove();
    }
    expect(client.trace).toBeValid();
  });
});
