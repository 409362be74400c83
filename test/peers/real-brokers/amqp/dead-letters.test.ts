import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfirmChannel } from 'amqplib';
import { EventMock, MockResponse } from 'choreo-rehearsal';
import { useBroker } from '../../../features/brokers/use-broker';
import { PATIENTLY } from '../../../support/test-broker';
import { rabbitmqctl } from '../setup/rabbitmqctl';
import { collect, REAL_URL, send, texts, useChannels } from './use-channels';

const stage = useBroker();
const { channelAt, channelOf, fates } = useChannels(stage);

function histories(): string[][] {
  return stage.broker.trace.messages.map(({ deliveries }) =>
    deliveries.map(({ outcome, deadLettered: dead }) =>
      dead ? `${dead.reason} in ${dead.from}, ${outcome}` : outcome,
    ),
  );
}

async function declareRetry(channel: ConfirmChannel, messageTtl: number): Promise<void> {
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'wait' });
  await channel.assertQueue('wait', { messageTtl, deadLetterExchange: '', deadLetterRoutingKey: 'work' });
}

async function rejectAtFirst(worker: ConfirmChannel, times: number): Promise<void> {
  await worker.consume(
    'work',
    (job) => job && (times-- > 0 ? worker.nack(job, false, false) : worker.ack(job)),
  );
}

async function setPolicy(queue: string, definition: object): Promise<void> {
  await rabbitmqctl('set_policy', '--apply-to', 'queues', queue, `^${queue}$`, JSON.stringify(definition));
  stage.afterwards(() => rabbitmqctl('clear_policy', queue));
}

test('a dead letter is the same event, though others are just like it', async () => {
  const [bank, morgue] = [await channelOf('bank'), await channelOf('morgue')];
  await morgue.assertExchange('dead', 'direct');
  await morgue.assertQueue('letters');
  await morgue.bindQueue('letters', 'dead', 'jobs');
  const letters = await collect(morgue, 'letters');
  await bank.assertQueue('jobs', { deadLetterExchange: 'dead' });
  await bank.consume('jobs', (job) =>
    job!.fields.deliveryTag === 2 ? bank.reject(job!, false) : bank.ack(job!),
  );
  for (let count = 0; count < 3; count++) await send(bank, 'jobs', 'same');
  await stage.settled();
  expect(letters).toMatchObject([
    {
      fields: { exchange: 'dead', routingKey: 'jobs' },
      properties: { headers: { 'x-death': [{ queue: 'jobs' }] } },
    },
  ]);
  expect(fates()).toEqual([
    ['bank acknowledged'],
    ['bank rejected', 'morgue acknowledged'],
    ['bank acknowledged'],
  ]);
});

test.each(['by the service', 'beforehand'])(
  'settled() waits through retries whose queues were declared %s',
  async (when) => {
    const worker = await channelOf('worker');
    const declarer = when === 'beforehand' ? await channelAt(REAL_URL) : worker;
    await declareRetry(declarer, 300);
    await rejectAtFirst(worker, 2);
    await send(worker, 'work', 'job');
    await stage.settled();
    for (const queue of ['work', 'wait']) await declarer.deleteQueue(queue);
    expect(histories()).toEqual([['rejected', 'expired in wait, rejected', 'expired in wait, acknowledged']]);
    expect(stage.broker.trace.messages).toMatchObject([{ outcome: 'acknowledged', note: undefined }]);
  },
);

test('a retry by bindings from before the run is said the first time, and waited for from then on', async () => {
  const owner = await channelAt(REAL_URL);
  await owner.assertExchange('retry', 'fanout');
  await owner.assertQueue('wait', { messageTtl: 1500, deadLetterExchange: '', deadLetterRoutingKey: 'work' });
  await owner.bindQueue('wait', 'retry', '');
  const worker = await channelOf('worker');
  await worker.assertQueue('work', { deadLetterExchange: 'retry' });
  await rejectAtFirst(worker, 2);
  await send(worker, 'work', 'job');
  await stage.settled();
  const [job] = stage.broker.trace.messages;
  const note = job!.note;
  await stage.broker.trace.waitFor({ deliveries: (all: unknown[]) => all.length > 1 }, PATIENTLY);
  await stage.settled();
  await owner.deleteQueue('wait');
  await owner.deleteExchange('retry');
  expect(note).toBe('it left "work" as a dead letter, by bindings that were made before the run');
  expect(histories()).toEqual([['rejected', 'expired in wait, rejected', 'expired in wait, acknowledged']]);
});

test('a delay that outlasts the wait is named, and its event does not come up after a reset', async () => {
  const worker = await channelOf('worker');
  await declareRetry(worker, 3000);
  const received = await collect(worker, 'work');
  await send(worker, 'wait', 'job');
  await expect(stage.broker.trace.settled({ timeout: 50 })).rejects.toThrow(
    'it waits in the delay queue "wait" for 3000 ms',
  );
  await stage.broker.reset();
  await send(worker, 'wait', 'next');
  await stage.settled();
  expect(texts(received)).toEqual(['next']);
});

test("an event's own expiry is a delay too, but not on the way to a queue that nobody reads", async () => {
  const worker = await channelOf('worker');
  for (const queue of ['work', 'unread']) {
    await worker.assertQueue(queue);
    await worker.assertQueue(`to-${queue}`, { deadLetterExchange: '', deadLetterRoutingKey: queue });
  }
  await collect(worker, 'work');
  await send(worker, 'to-work', 'soon', { expiration: 200 });
  await send(worker, 'to-unread', 'never', { expiration: 3_600_000 });
  await stage.settled();
  expect(histories()).toEqual([['expired in to-work, acknowledged'], []]);
});

test('a delay that a policy sets is said the first time, and waited for from then on', async () => {
  await setPolicy('wait', {
    'message-ttl': 1500,
    'dead-letter-exchange': '',
    'dead-letter-routing-key': 'work',
  });
  const worker = await channelOf('worker');
  for (const queue of ['work', 'wait']) await worker.assertQueue(queue);
  await collect(worker, 'work');
  await send(worker, 'wait', 'first');
  expect(String(stage.broker.trace)).toContain('it waits in "wait", which nobody consumes');
  await stage.broker.trace.waitFor({ outcome: 'acknowledged' }, PATIENTLY);
  await send(worker, 'wait', 'second');
  await stage.settled();
  expect(histories()).toEqual(Array(2).fill(['expired in wait, acknowledged']));
});

test('an event that a policy discards does not keep the trace from settling', async () => {
  await setPolicy('work', { 'max-length': 1 });
  const worker = await channelOf('worker');
  await worker.assertQueue('work');
  await worker.prefetch(1);
  await worker.consume('work', (job) => void sleep(500).then(() => worker.ack(job!)));
  for (const job of '123') await send(worker, 'work', job);
  await stage.settled();
  expect(histories()).toEqual([['acknowledged'], [], ['acknowledged']]);
});

test('a delivery limit ends the requeues, and the event goes on', async () => {
  const worker = await channelOf('worker');
  await worker.assertQueue('dead');
  await collect(worker, 'dead');
  const limited = { 'x-queue-type': 'quorum', 'x-delivery-limit': 1 };
  await worker.assertQueue('work', {
    deadLetterExchange: '',
    deadLetterRoutingKey: 'dead',
    arguments: limited,
  });
  await worker.consume('work', (job) => worker.reject(job!, true));
  await send(worker, 'work', 'job');
  await stage.settled();
  expect(histories()).toEqual([['rejected', 'rejected', 'delivery_limit in work, acknowledged']]);
});

test('a mock gets a dead letter under the routing key that it arrives with', async () => {
  await using morgue = await new EventMock('morgue', stage.broker).start();
  morgue.returnFor('work.failed', new MockResponse());
  const worker = await channelOf('worker');
  await worker.assertQueue('work', { deadLetterExchange: 'amq.topic', deadLetterRoutingKey: 'work.failed' });
  await rejectAtFirst(worker, 1);
  await send(worker, 'work', '1');
  await stage.settled();
  expect(fates()).toEqual([['worker rejected', 'morgue acknowledged']]);
});

test('a mock gets the dead letters that its queue would', async () => {
  await using morgue = await new EventMock('morgue', stage.broker).start();
  morgue.returnFor('work', new MockResponse().fromExchange('dead'));
  const worker = await channelOf('worker');
  await worker.assertExchange('dead', 'fanout');
  await worker.assertQueue('work', { deadLetterExchange: 'dead' });
  await rejectAtFirst(worker, 1);
  for (const job of '12') await send(worker, 'work', job);
  await stage.settled();
  expect(fates()).toEqual([['worker rejected', 'morgue acknowledged'], ['worker acknowledged']]);
});

test('an event that expires while its consumer is away is waited for, also one that the consumer held', async () => {
  const [bank, shop] = [await channelOf('bank'), await channelOf('shop')];
  await shop.assertQueue('cancelled');
  await collect(shop, 'cancelled');
  await bank.assertQueue('work', {
    messageTtl: 1000,
    deadLetterExchange: '',
    deadLetterRoutingKey: 'cancelled',
  });
  await bank.consume('work', () => {});
  await send(shop, 'work', 'held');
  await stage.broker.trace.waitFor({ to: 'bank' }, PATIENTLY);
  stage.broker.cut('bank', { reconnect: false });
  await send(shop, 'work', 'later');
  await stage.settled();
  expect(histories()).toEqual([
    ['failed', 'expired in work, acknowledged'],
    ['expired in work, acknowledged'],
  ]);
});

test("a mock's own queue takes its acknowledgements and rejections", async () => {
  const shop = await channelOf('shop');
  await shop.assertQueue('dead');
  const dead = await collect(shop, 'dead');
  await shop.assertQueue('work', { messageTtl: 1000, deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  await using worker = await new EventMock('worker', stage.broker, { queue: 'work' }).start();
  worker.returnFor(
    'work',
    new MockResponse().whenReceive(1),
    new MockResponse().whenReceive(2).replyWithFault(),
  );
  for (const job of '12') await send(shop, 'work', job);
  await stage.settled();
  expect(texts(dead)).toEqual(['2']);
  expect(fates()).toEqual([['worker acknowledged'], ['worker rejected', 'shop acknowledged']]);
  expect(await shop.checkQueue('work')).toMatchObject({ messageCount: 0 });
});

test('a mock gets what only the broker knows will reach its queue', async () => {
  const owner = await channelAt(REAL_URL);
  await owner.assertExchange('theirs', 'fanout');
  await owner.assertQueue('dead');
  await owner.bindQueue('dead', 'theirs', '');
  await using morgue = await new EventMock('morgue', stage.broker).start();
  morgue.returnFor('#', new MockResponse().fromQueue('dead'));
  const shop = await channelOf('shop');
  await shop.assertQueue('work', { maxLength: 1, deadLetterExchange: 'theirs' });
  for (const job of '12') await send(shop, 'work', job);
  await stage.broker.publish('any', 3, { exchange: 'theirs' });
  await stage.broker.trace.waitFor({ to: 'morgue', outcome: 'acknowledged' }, { count: 2, ...PATIENTLY });
  await owner.deleteQueue('dead');
  await owner.deleteExchange('theirs');
  expect(histories()).toEqual([['maxlen in work, acknowledged'], [], ['acknowledged']]);
});
