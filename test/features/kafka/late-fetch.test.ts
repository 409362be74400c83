import { Broker } from 'choreo-rehearsal';
import { ConsumerGroupHeartbeat } from '../../../packages/actors/brokers/src/kafka/wire/apis/consumers';
import { Fetch } from '../../../packages/actors/brokers/src/kafka/wire/apis/records';
import { wireTo } from './embedded-rig';

// librdkafka does this at a broker that it was still connecting to, and throws the records away.
test('a member that begins to fetch a partition after it has lost it has no delivery', async () => {
  await using broker = await new Broker({ protocol: 'kafka' }).start();
  const event = await broker.publish('orders', 'a');
  const { ask } = await wireTo(new URL(await broker.urlFor('billing')));
  const me = { groupId: 'billing', memberId: 'one', rebalanceTimeoutMs: 60_000 };
  const joined = await ask(ConsumerGroupHeartbeat, { ...me, memberEpoch: 0, topicNames: ['orders'] });
  expect(joined.assignment).toMatchObject({ topics: [{ partitions: [0] }] });
  const left = await ask(ConsumerGroupHeartbeat, { ...me, memberEpoch: joined.memberEpoch, topicNames: [] });
  expect(left.assignment).toMatchObject({ topics: [] });

  const partitions = [{ partition: 0, fetchOffset: 0, maxBytes: 1000 }];
  const { topics } = await ask(Fetch, { maxBytes: 1000, topics: [{ name: 'orders', partitions }] }, 12);

  expect(topics).toMatchObject([{ partitions: [{ errorCode: 0, highWatermark: 1 }] }]);
  expect(event.deliveries).toEqual([]);
});
