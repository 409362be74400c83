import { MockResponse } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { KafkaReader } from './kafka-reader';
import { order, SHOP } from './shop';

const run = useChoreography(SHOP, { mock: ['billing'] });

test("a mocked role publishes with the request's key, in the partition that it is told", async () => {
  await using reader = await KafkaReader.start(await run.broker().urlFor('ledger'), 'payments', 3);
  const payment = { id: 7, cents: 500 };
  run
    .eventMock('billing')
    .returnFor(
      'order',
      new MockResponse()
        .andPublish('pay', payment, { key: (_, { key }) => key, partition: 2 })
        .andPublish('pay', payment, { key: 'fixed', partition: 2 }),
    );

  await order(run, 7);

  expect(reader.records).toEqual([
    { key: 'order-7', partition: 2, value: payment },
    { key: 'fixed', partition: 2, value: payment },
  ]);
  expect(run.trace.conversations()).toHaveLength(1);
  expect(run).toHaveMessagesInOrder(
    { from: 'shop', to: 'billing', key: 'order-7', outcome: 'acknowledged' },
    { from: 'billing', to: 'ledger', key: 'order-7', partition: 2, outcome: 'acknowledged' },
  );
});

test('a stub is chosen by the key', async () => {
  const paying = (id: number): MockResponse =>
    new MockResponse().whenMessage({ key: `order-${id}` }).andPublish('pay', { id, cents: id });
  run.eventMock('billing').returnFor('order', paying(1), paying(2));

  await order(run, 2);
  await order(run, 1);

  expect(run).toHaveMessagesInOrder({ body: { cents: 2 } }, { body: { cents: 1 } });
});

test('a stub that cannot be published is refused where it is written', () => {
  const stub = (options: object) => () =>
    run.eventMock('billing').returnFor('order', new MockResponse().andPublish('pay', undefined, options));

  expect(stub({ partition: -1 })).toThrow('partition');
  expect(stub({ qos: 1 })).toThrow('qos');
});
