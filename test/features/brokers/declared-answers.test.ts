import path from 'node:path';
import { EventMock, MockResponse } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { TEST_BROKER_URL, testOn } from '../../support/test-broker';
import { useBroker } from './use-broker';

const BANK = path.join(__dirname, '../../../docs/samples/bank.asyncapi.yaml');
const stage = useBroker({ contract: [BANK, path.join(__dirname, 'fixtures/notations.asyncapi.yaml')] });
const isAmqp = TEST_BROKER_URL?.startsWith('amqp');

function double(value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleLE(value);
  return bytes;
}

test("answers that come out of order are paired by the contract's id, and validated as replies", async () => {
  const [shop, bank] = [await stage.join('shop'), await stage.join('bank', 'limits/questions')];
  for (const ref of ['a', 'b']) await shop.publish('limits/questions', JSON.stringify({ ref, account: ref }));
  await stage.settled();
  await bank.publish('limits/answers', '{"ref":"b","limit":2,"currency":"EUR"}');
  await bank.publish('limits/answers', '{"ref":"a","limit":1,"currency":"USD"}');
  await stage.settled();

  expect(stage.broker.trace.messages.slice(2)).toMatchObject([
    { operation: 'getLimit', answers: { id: 2 }, violations: [] },
    { operation: 'getLimit', answers: { id: 1 }, violations: [{ path: 'currency' }] },
  ]);
  expect(stage.broker).toHaveMessage({ operation: 'getLimit' }, 2);
  expect(stage.broker).toHaveMessage({ operation: 'limits/answers' }, 2);
});

test.each([5.5, NaN])(
  'an answer of %d at the address in its request is decoded, and is not undeclared',
  async (kilos) => {
    const [shop, scales] = [await stage.join('shop'), await stage.join('scales', 'weighings')];
    await shop.publish('weighings', '{"inbox":"shop-7"}');
    await stage.settled();
    await scales.publish('shop-7', double(kilos));
    await stage.settled();

    expect(stage.broker.trace.messages[1]!.body?.value).toEqual({ kilos });
    stage.broker.verify();
  },
);

test('a mock answers at the address in the request, in its encoding, and a fault can alter that', async () => {
  // On AMQP such an address is a queue, and a peer's is named after it.
  const shop = await stage.join('shop', ...(isAmqp ? [] : ['shop']));
  const scales = await new EventMock('scales', stage.broker).start();
  scales.returnFor('weigh', new MockResponse().replyWith({ kilos: 2 }));
  stage.broker.on({ from: 'scales' }, { nth: 2 }).alter('kilos', 3);
  for (let sent = 0; sent < 2; sent++) await shop.publish('weighings', '{"inbox":"shop"}');
  await stage.settled();

  expect(shop.received.map(({ payload }) => payload)).toEqual([double(2), double(3)]);
  scales.verify();
});

testOn.headers("a request's own replyTo comes before the contract's channel", async () => {
  const shop = await stage.join('shop', ...(isAmqp ? [] : ['shop']));
  await new EventMock('bank', stage.broker, { fallback: 'sample' }).start();
  await stage.broker.publish('getLimit', { account: 'a' }, { replyTo: 'shop', correlationId: 'q-1' });
  await stage.settled();

  expect(JSON.parse(shop.texts[0]!)).toMatchObject({ ref: 'q-1' });
  expect(stage.broker).toHaveMessage({
    url: 'shop',
    answers: { from: 'test' },
    headers: { 'correlation-id': 'q-1' },
  });
  stage.broker.verify();
});

test('a mock that asks gets the answer by its topic, and one that answers does not', async () => {
  const bank = await new EventMock('bank', stage.broker).start();
  const shop = await new EventMock('shop', stage.broker).start();
  bank.returnFor('getLimit', new MockResponse());
  shop.returnFor('limits/answers', new MockResponse());
  await shop.publish('getLimit');
  await stage.settled();

  expect(stage.broker.trace.messages.map(({ deliveries }) => deliveries.map(({ to }) => to))).toEqual([
    ['bank'],
    ['shop'],
  ]);
});

test('a mock does not get an event that was misrouted away from it', async () => {
  const bank = (await new EventMock('bank', stage.broker).start()).returnFor('getLimit', new MockResponse());
  stage.broker.on({ operation: 'getLimit' }).misroute('elsewhere');
  await stage.broker.publish('getLimit');
  await stage.settled();

  expect(() => bank.verify()).toThrow('never used the stub getLimit');
});
