import { LIBRARIES, useLibraries } from './clients/use-libraries';
import { KAFKA, unique } from './setup/cluster';

const libraries = useLibraries();

test.each(LIBRARIES)('%s works on Kafka directly', async (library) => {
  const clients = libraries[library];
  const [topic, group] = [unique('orders'), unique('bank')];
  const admin = await clients.admin(KAFKA.url);
  await admin.createTopic(topic, 2);
  const producer = await clients.producer(KAFKA.url, { 'transactional.id': unique('shop') });
  const consumer = await clients.consumer(KAFKA.url, group, [topic]);
  const record = { key: 'k', value: '\xff', headers: [['a', 'b'] as const], partition: 1 };

  await producer.begin();
  expect(await producer.send(topic, [record])).toEqual([{ partition: 1, offset: 0 }]);
  await producer.commit();

  expect(await consumer.take(1)).toMatchObject([{ ...record, topic, offset: 0 }]);
  await consumer.commit();
  expect(await admin.committed(group, topic, 1)).toBe(1);
});
