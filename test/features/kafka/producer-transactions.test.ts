import { EventMock, MockResponse } from 'choreo-rehearsal';
import type { Producer } from 'kafkajs';
import { kafkaAt, ProducerRig, send } from './producers';

const rig = new ProducerRig();
const TRANSACTIONAL = { transactionalId: 'shop', idempotent: true };
let shop: Producer;

beforeEach(async () => {
  const bank = await new EventMock('bank', rig.broker).start();
  bank.returnFor('orders', new MockResponse());
  shop = await rig.producer(TRANSACTIONAL);
});

test('records are in flight while their transaction is open, and a mock gets them at the commit', async () => {
  const transaction = await shop.transaction();
  await send(transaction, 'orders', '1', '2');
  await expect(rig.broker.trace.settled({ timeout: 20 })).rejects.toThrow(/in flight:\n {2}#1 shop/);
  expect(rig.broker.trace.messages).toMatchObject([0, 1].map((offset) => ({ offset, deliveries: [] })));
  await transaction.commit();

  expect(await rig.fates()).toEqual(['1 0 acknowledged', '2 1 acknowledged']);
});

test('an abort marks its own records, and no mock gets them', async () => {
  const aborted = await shop.transaction();
  await send(aborted, 'orders', '1');
  await aborted.abort();
  const committed = await shop.transaction();
  await send(committed, 'orders', '1');
  await committed.commit();

  expect(await rig.fates()).toEqual(['1 0 aborted', '1 2 acknowledged']);
  expect(rig.broker.trace.messages[0]!.deliveries).toEqual([]);
});

test('nobody waits for the transaction of a producer that has left, and its successor aborts it', async () => {
  await send(await shop.transaction(), 'orders', '1');
  await shop.disconnect();
  expect(await rig.settled()).toMatchObject([{ note: 'its transaction is still open', deliveries: [] }]);
  await (await rig.producer(TRANSACTIONAL)).transaction();

  expect(await rig.settled()).toMatchObject([{ outcome: 'aborted', note: undefined, deliveries: [] }]);
});

test("the broker's timeout shows in a consumer's fetch", async () => {
  const slow = await rig.producer({ ...TRANSACTIONAL, transactionalId: 'slow', transactionTimeout: 300 });
  const consumer = kafkaAt(await rig.broker.urlFor('audit')).consumer({
    groupId: 'audit',
    maxWaitTimeInMs: 5,
  });
  await consumer.subscribe({ topic: 'orders', fromBeginning: true });
  await consumer.run({ eachMessage: async () => {} });
  await send(await slow.transaction(), 'orders', '1');

  expect(await rig.fates().finally(() => consumer.disconnect())).toEqual(['1 0 aborted']);
});

test.each([
  ['commit', ['1 2 acknowledged', '2 0 acknowledged'], ['2', '1']],
  ['abort', ['1 - aborted', '2 0 aborted'], []],
] as const)('a held record waits for the %s', async (ending, fates, values) => {
  const hold = rig.broker.on({ body: 1 }).hold();
  const transaction = await shop.transaction();
  await send(transaction, 'orders', '1', '2');
  hold.release();
  await expect(rig.broker.trace.settled({ timeout: 20 })).rejects.toThrow(/in flight/);
  expect(rig.requests).toHaveLength(1);
  await transaction[ending]();

  expect(await rig.fates()).toEqual(fates);
  expect(await rig.values('orders')).toEqual(values);
});
