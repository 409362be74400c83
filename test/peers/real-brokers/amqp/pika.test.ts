import path from 'node:path';
import { LocalProcess } from '@rehearsal/deployers';
import { useBroker } from '../../../features/brokers/use-broker';

const stage = useBroker();

test("a consumer in Python is recorded, and suffers faults, like Node's", async () => {
  const { broker } = stage;
  const shop = await stage.join('shop', 'paid');
  await using python = new LocalProcess({
    name: 'The pika consumer',
    command: ['/usr/bin/python3', path.join(__dirname, 'pika-consumer.py'), await broker.urlFor('bank')],
    ready: { output: 'consuming' },
  });
  await python.start();
  broker.on({ to: 'bank', body: { id: 2 } }).drop();
  broker.on({ to: 'bank', body: { id: 3 } }).duplicate();
  broker.on({ from: 'test', body: { id: 4 } }).alter('total', 500);
  for (const id of [1, 2, 3, 4, 5]) await broker.publish('order.placed', { id, total: 5 });
  await stage.settled();

  const seen = ['amq.topic', 'order.placed'];
  expect(shop.texts.map((text): unknown => JSON.parse(text))).toEqual(
    [1, 3, 3, 5].map((id) => ({ id, seen })),
  );
  const stories = broker.trace
    .conversations()
    .map(({ messages }) => messages.map(({ from, outcome }) => `${from} ${outcome}`));
  expect(stories).toEqual([
    ['test acknowledged', 'bank acknowledged'],
    ['test dropped'],
    ['test acknowledged', 'bank acknowledged', 'bank acknowledged'],
    ['test rejected'],
    ['test acknowledged', 'bank acknowledged'],
  ]);
  broker.verify();
});
