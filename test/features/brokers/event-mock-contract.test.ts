import path from 'node:path';
import {
  EventMock,
  Interceptor,
  MockResponse,
  RSMock,
  type EventMockOptions,
  type Mock,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import type { Peer } from '../../support/peer';
import { TEST_BROKER_URL } from '../../support/test-broker';
import { useBroker } from './use-broker';

const contract = path.join(__dirname, '../../../docs/samples/bank.asyncapi.yaml');
const NOTATIONS = path.join(__dirname, 'fixtures/notations.asyncapi.yaml');
/** To AMQP, an address with slashes is one word. */
const FILTERS = TEST_BROKER_URL?.startsWith('amqp') ? [] : ['orders/+/placed'];
const stage = useBroker();
let shop: Peer;

beforeEach(async () => {
  shop = await stage.join('shop', 'orders/7/paid', 'limits/answers');
});

function startBank(options: EventMockOptions = {}): Promise<EventMock> {
  return new EventMock('bank', stage.broker, { contract, ...options }).start();
}

async function send(topic: string, payload: unknown): Promise<void> {
  await shop.publish(topic, JSON.stringify(payload));
  await stage.settled();
}

const received = (): unknown[] => shop.texts.map((text) => JSON.parse(text) as unknown);
const outcomes = (): string[] => stage.broker.trace.messages.map(({ outcome }) => outcome);

test.each(['orderPlaced', 'OrderPlaced', 'orders/{id}/placed', 'orders/7/placed', ...FILTERS])(
  'a stub for %s publishes to an operation, with the parameters of its cause',
  async (name) => {
    const bank = await startBank();
    bank.returnFor(
      name,
      new MockResponse().whenReceive({ total: 5 }).andPublish('orderPaid', { receipt: 'r' }),
    );
    await send('orders/7/placed', { total: 5 });

    expect(received()).toEqual([{ receipt: 'r' }]);
    bank.verify();
  },
);

test.each([
  [
    'a whole reply',
    new MockResponse().replyWith({ limit: 5, currency: 'BRL' }),
    { limit: 5, currency: 'BRL' },
  ],
  ['a partial reply', new MockResponse().replyWithPartial({ limit: 5 }), { limit: 5, currency: 'EUR' }],
  ['a function', new MockResponse().replyWithPartial(() => ({ limit: 6 })), { limit: 6 }],
  ['no reply', new MockResponse(), { limit: expect.any(Number) as number }],
])("a stub with %s answers on the contract's channel, with the request's id", async (_, stub, reply) => {
  const bank = (await startBank()).returnFor('getLimit', stub);
  await send('limits/questions', { ref: 'q-1', account: 'a' });

  expect(received()).toMatchObject([
    { ...reply, ref: 'q-1', currency: expect.stringMatching(/EUR|BRL/) as string },
  ]);
  expect(stage.broker.trace.conversations()).toHaveLength(1);
  expect(stage.broker).toBeValid();
  bank.verify();
});

test('neverReply leaves a request unanswered', async () => {
  (await startBank({ fallback: 'sample' })).returnFor('getLimit', new MockResponse().neverReply());
  await send('limits/questions', { ref: 'q-1', account: 'a' });

  expect(outcomes()).toEqual(['acknowledged']);
});

test("fallback: 'sample' consumes what the service receives, answers, and completes a stub's reply", async () => {
  const bank = await startBank({ fallback: 'sample' });
  bank.returnFor('getLimit', new MockResponse().whenReceive({ account: 'rich' }).replyWith({ limit: 900 }));
  await send('orders/1/placed', { total: 5 });
  await send('orders/1/paid', { receipt: 'its own kind' });
  await send('limits/questions', { ref: 'q-1', account: 'rich' });
  await send('limits/questions', { ref: 'q-2', account: 'other' });

  expect(stage.broker.trace.messages.map(({ to }) => to)).toEqual([
    'bank',
    undefined,
    'bank',
    'shop',
    'bank',
    'shop',
  ]);
  expect(received()).toMatchObject([{ ref: 'q-1', limit: 900 }, { ref: 'q-2' }]);
  bank.verify();
});

test.each([
  ['report', 'acknowledged', 1],
  ['refuse', 'rejected', 1],
  ['allow', 'acknowledged', 0],
] as const)('invalidRequests: %s', async (invalidRequests, outcome, problems) => {
  const bank = await startBank({ invalidRequests, fallback: 'sample' });
  await send('orders/1/placed', { total: -5 });

  expect(outcomes()).toEqual([outcome]);
  if (problems === 0) bank.verify();
  else expect(() => bank.verify()).toThrow(/got an event that breaks the contract[^]*total/);
});

test('on a channel with several operations, a stub gets only its own', async () => {
  const depot = await startBank({ contract: NOTATIONS });
  depot.returnFor('add', new MockResponse().replyWithFault());
  depot.returnFor('com.depot.shipped', new MockResponse().whenReceive({ boxes: 2 }));
  await send('stock', { added: 1 });
  await send('stock', { taken: 1 });
  await send('shipments', {
    specversion: '1.0',
    id: '1',
    source: '/depot',
    type: 'com.depot.shipped',
    data: { boxes: 2 },
  });

  expect(outcomes()).toEqual(['rejected', 'delivered', 'acknowledged']);
  depot.verify();
});

test.each([
  ['orderPlacd', new MockResponse(), 'Did you mean "orderPlaced"'],
  ['orderPlaced', new MockResponse().whenReceive({ totl: 1 }), 'Did you mean "total"'],
  ['getLimit', new MockResponse().replyWith({ limit: 'high', currency: 'EUR' }), 'limit'],
  ['getLimit', new MockResponse().replyWith({ limit: 1 }), 'currency'],
  ['orderPlaced', new MockResponse().replyWithPartial({}), 'orderPlaced has none'],
  ['orderPlaced', new MockResponse().andPublish('orderPaid', {}), 'receipt'],
  ['orderPlaced', new MockResponse().andPublish('orders/7/paid', {}), 'receipt'],
  ['orderPlaced', new MockResponse().andPublish('orderPayd', () => ({})), 'Did you mean "orderPaid"'],
])('a wrong stub for %s fails where it is written (%#)', async (name, stub, reason) => {
  const bank = await startBank();

  expect(() => bank.returnFor(name, stub)).toThrow(reason);
});

test('start() checks the stubs that were written before the contract was loaded, and keeps the good ones', async () => {
  const bank = new EventMock('bank', stage.broker, { contract });
  bank.returnFor('refund', new MockResponse()).returnFor('orderPlaced', new MockResponse());
  await expect(bank.start()).rejects.toThrow('no operation or channel "refund"');
  await bank.start();
  await send('orders/1/placed', { total: 5 });

  expect(outcomes()).toEqual(['acknowledged']);
});

test('it is a Mock like the others, whose reset keeps the contract', async () => {
  const bank = (await startBank()).returnFor('orderPlaced', new MockResponse());
  const mocks: Mock[] = [bank, new RSMock('shop').returnFor('GET /', new MockResponse())];
  for (const mock of mocks) {
    expect(() => mock.verify()).toThrow('never used the stub');
    mock.reset();
    mock.verify();
  }
  await bank.publish('orderPaid', { receipt: 'r' }, { parameters: { id: 7 } });
  await stage.settled();

  expect(received()).toEqual([{ receipt: 'r' }]);
  await expect(bank.publish('refunds', {})).rejects.toThrow(
    'No contract has an operation or a channel "refunds"',
  );
  await expect(new Interceptor().intercept().to(bank)).rejects.toThrow('takes events, not calls');
});

test.each<[string, () => unknown]>([
  ['Did you mean "contract"', () => new EventMock('a', stage.broker, { contrakt: '' } as object)],
  [
    "fallback is 'fail' or 'sample'",
    () => new EventMock('a', stage.broker, { fallback: { passTo: '' } as never }),
  ],
  ['Give the mock or its broker a contract', () => new EventMock('a', stage.broker, { fallback: 'sample' })],
  ['queue is the name of a queue', () => new EventMock('a', stage.broker, { queue: '' })],
  ['fromQueue takes the name of a queue', () => new MockResponse().fromQueue(7 as never)],
  ["fromExchange takes an exchange's name", () => new MockResponse().fromExchange('a', 7 as never)],
  [
    'for the stubs of an EventMock',
    () => new RSMock('a').returnFor('GET /', new MockResponse().fromQueue('q')),
  ],
  [
    'no contract describes this one',
    () => new EventMock('a', stage.broker).returnFor('b', new MockResponse().replyWithPartial({})),
  ],
  ['no port of its own', () => new EventMock('a', stage.broker).setPort()],
])('a mistake is explained: %s', (explanation, mistake) => {
  expect(mistake).toThrow(explanation);
});
