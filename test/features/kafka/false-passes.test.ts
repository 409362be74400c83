import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  EventMock,
  eventually,
  MockResponse,
  relation,
  sameMessages,
  Trace,
  type SameMessagesOptions,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useConsumers } from './consumers';

const kafka = useConsumers();
const ORDER = { from: 'shop', operation: 'orders' };
const BATCH = { topic: 'orders', messages: [{ value: '1' }] };

async function verdictOf(run: (input: number) => Promise<unknown>, options: SameMessagesOptions = {}) {
  const alike = relation({
    name: 'alike',
    source: [0],
    run: async (input: number) => void (await run(input)),
    followUp: () => 1,
    observe: kafka.broker,
    settle: { quietFor: 0 },
    expect: sameMessages(options),
  });
  return (await alike.check({ maxShrinks: 0 })).verdict;
}

describe('a record in a transaction', () => {
  test('counts from its commit, and not if it is aborted', async () => {
    const { broker } = kafka;
    const shop = await kafka.producer('shop', 'shop');
    const waiting = broker.trace.waitFor(ORDER);
    const first = await shop.transaction();
    await first.send(BATCH);
    expect(() => expect(broker).toHaveMessage(ORDER)).toThrow('their transactions were not committed');
    expect(() => expect(broker).not.toHaveMessage(ORDER)).toThrow('It is too early');
    await first.abort();
    await broker.trace.settled();
    expect(broker).not.toHaveMessage(ORDER);
    expect(broker).not.toHaveMessagesInOrder(ORDER);
    expect(broker).toHaveMessage({ ...ORDER, outcome: 'aborted' }, 1);

    const second = await shop.transaction();
    await second.send(BATCH);
    const before = broker.trace.snapshot();
    await second.commit();

    expect(await waiting).toMatchObject({ offset: 2 });
    expect(broker.trace.filter(ORDER).messages).toMatchObject([{ offset: 2 }]);
    expect(before).not.toHaveMessage(ORDER);
  });

  test('does not count if its producer leaves, also in a saved trace', async () => {
    const shop = await kafka.producer('shop', 'shop');
    await (await shop.transaction()).send(BATCH);
    await shop.disconnect();
    await kafka.broker.trace.settled();
    const folder = await mkdtemp(path.join(tmpdir(), 'rehearsal-'));
    const file = path.join(folder, 'run.jsonl');
    await kafka.broker.trace.save(file);
    const saved = await Trace.load(file);
    await rm(folder, { recursive: true });

    for (const trace of [kafka.broker.trace, saved]) {
      expect(trace.messages).toHaveLength(1);
      expect(trace).not.toHaveMessage(ORDER);
    }
  });

  test('counts for a consumer that reads it although it is aborted, and for nothing else', async () => {
    const { broker } = kafka;
    await kafka.listen('audit', { config: { readUncommitted: true } });
    const shop = await kafka.producer('shop', 'shop');
    await broker.trace.settled();
    const verdict = await verdictOf(async (input) => {
      await broker.reset();
      const transaction = await shop.transaction();
      await transaction.send(BATCH);
      await broker.trace.waitFor({ to: 'audit' });
      await (input === 0 ? transaction.commit() : transaction.abort());
    });

    expect(verdict).toBe('violated');
    expect(broker).toHaveMessage({ ...ORDER, to: 'audit' });
    expect(broker).not.toHaveMessage(ORDER);
    const verdicts = [ORDER, { to: 'audit' }].map(
      (one) => eventually(one).check(broker.trace.snapshot()).verdict,
    );
    expect(verdicts).toEqual(['violated', 'satisfied']);
  });

  test('is named as the cause when it keeps a group from the next test’s records', async () => {
    const { broker } = kafka;
    await kafka.listen('billing');
    await broker.trace.settled();
    const shop = await kafka.producer('shop', 'shop');
    await (await shop.transaction()).send(BATCH);
    await shop.disconnect();
    await broker.reset();
    await broker.publish('orders', 2);

    await expect(broker.trace.settled({ timeout: 500 })).rejects.toThrow(
      'cannot get 1 record of orders/0 until an open transaction in that partition ends',
    );
  });
});

test('an outcome beside a consumer is that of its own delivery', async () => {
  const { broker } = kafka;
  await Promise.all([kafka.listen('billing'), kafka.listen('audit')]);
  broker.on({ group: 'billing' }).drop();
  await broker.publish('orders', 1);
  await broker.trace.settled();

  for (const field of ['to', 'toService', 'group']) {
    expect(broker).not.toHaveMessage({ [field]: 'billing', outcome: 'acknowledged' });
    expect(broker).toHaveMessage({ [field]: 'billing', outcome: 'dropped' });
    expect(broker).toHaveMessage({ [field]: 'audit', outcome: 'acknowledged' });
  }
});

test.each([
  ['violated', ['gold', 'silver'], [7, 7], {}],
  ['violated', ['7', undefined], [7, 7], {}],
  ['violated', ['7', '9'], [7, 8], {}],
  ['holds', ['7', '8'], [7, 8], {}],
  ['holds', ['7', '8'], [7, 8], { ids: 'orderId' }],
  ['holds', ['a', 'b'], ['a', 'b'], {}],
  ['holds', ['gold', 'silver'], [7, 7], { ids: 'key' }],
  ['holds', ['gold', undefined], [7, 7], { ignore: 'key' }],
])('sameMessages is %s for the keys %j of the orders %j, with %j', async (verdict, keys, ids, options) => {
  const run = (input: number) =>
    kafka.broker.publish('orders', { orderId: ids[input] }, { key: keys[input] });

  expect(await verdictOf(run, options)).toBe(verdict);
});

test('a publish to a slip for a topic that is consumed is refused', async () => {
  const { broker } = kafka;
  await kafka.listen('billing');
  await using bank = await new EventMock('bank', broker).start();
  bank.returnFor('payments', new MockResponse());

  await expect(broker.publish('ordres', 1)).rejects.toThrow(
    'Nobody consumes "ordres". Did you mean "orders"?',
  );
  await expect(broker.publish('payment', 1)).rejects.toThrow('Did you mean "payments"?');
  await broker.publish('orders.v2', 1);
  await broker.publish('order', 1, { validate: false });
  expect(broker.trace.messages.map(({ url }) => url)).toEqual(['orders.v2', 'order']);
});
