import { once } from 'node:events';
import { connect, type ConsumeMessage, type GetMessage } from 'amqplib';
import { Broker, EventMock, MockResponse } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useBroker } from '../../../features/brokers/use-broker';
import { PATIENTLY, startTestBroker } from '../../../support/test-broker';
import { collect, REAL_URL, send, texts, transact, useChannels } from './use-channels';

const stage = useBroker();
const { channelAt, channelOf, fates } = useChannels(stage);

test('workers on one queue share its events, and each event is recorded once', async () => {
  const workers = [await channelOf('worker', 'one'), await channelOf('worker', 'two')];
  await workers[0]!.assertQueue('jobs');
  const shares = [await collect(workers[0]!, 'jobs'), await collect(workers[1]!, 'jobs')];
  for (const job of [1, 2, 3, 4]) await stage.broker.publish('jobs', job, { exchange: '' });
  await stage.settled();
  expect(shares.map(texts)).toEqual([
    ['1', '3'],
    ['2', '4'],
  ]);
  expect(fates().flat()).toEqual(['one', 'two', 'one', 'two'].map((name) => `${name} acknowledged`));
});

test('an event is in flight until it is acknowledged, through a requeue', async () => {
  const bank = await channelOf('bank');
  await bank.assertQueue('jobs');
  const second = new Promise<ConsumeMessage>((resolve) => {
    void bank.consume('jobs', (job) => (job!.fields.redelivered ? resolve(job!) : bank.nack(job!)));
  });
  await stage.broker.publish('jobs', 1, { exchange: '' });
  const job = await second;
  await expect(stage.broker.trace.settled({ timeout: 20 })).rejects.toThrow('Still in flight');
  bank.ack(job);
  await stage.settled();
  expect(fates()).toEqual([['bank rejected', 'bank acknowledged']]);
});

test('properties and headers arrive as they were sent', async () => {
  const [shop, bank] = [await channelOf('shop'), await channelOf('bank')];
  await bank.assertQueue('jobs');
  const received = await collect(bank, 'jobs');
  const headers = {
    count: 3,
    ratio: 0.5,
    urgent: true,
    none: null,
    list: [1, 'two'],
    nested: { bytes: Buffer.of(1) },
  };
  const properties = {
    headers,
    contentType: 'text/plain',
    priority: 2,
    messageId: 'm',
    timestamp: 17,
    appId: 'a',
  };
  await send(shop, 'jobs', 'x', properties);
  await stage.settled();
  expect(received[0]!.properties).toMatchObject(properties);
  expect(stage.broker.trace.messages[0]!.headers).toMatchObject({
    count: '3',
    'message-id': 'm',
    'app-id': 'a',
  });
});

test('a service that polls gets the next event in place of a dropped one', async () => {
  const bank = await channelOf('bank');
  await bank.assertQueue('jobs');
  stage.broker.on({ to: 'bank' }, { nth: 1 }).drop();
  for (const job of ['1', '2']) await send(bank, 'jobs', job);
  expect(await bank.get('jobs', { noAck: true })).toMatchObject({ content: Buffer.from('2') });
  expect(await bank.get('jobs')).toBe(false);
});

describe.each([
  ['a named queue', 'answers'],
  ["a queue of the broker's naming", ''],
  ['direct reply-to', 'amq.rabbitmq.reply-to'],
])('a call that is answered on %s', (_, name) => {
  async function expectAnswers(): Promise<void> {
    const shop = await channelOf('shop');
    const replyTo = name.startsWith('amq.')
      ? name
      : (await shop.assertQueue(name, { exclusive: true })).queue;
    const answers: string[] = [];
    const note = (answer: ConsumeMessage | null): void =>
      void answers.push(`${answer?.properties.correlationId} ${answer?.content.toString()}`);
    await shop.consume(replyTo, note, { noAck: true });
    for (const id of ['1', '2']) await send(shop, 'double', id, { replyTo, correlationId: `call-${id}` });
    await stage.settled();
    // A round trip, since nothing acknowledges these.
    await shop.checkExchange('amq.topic');

    expect(answers).toEqual(['call-1 2', 'call-2 4']);
    const routes = stage.broker.trace.conversations().map(({ messages }) => messages.map(({ from }) => from));
    expect(routes).toEqual([
      ['shop', 'maths'],
      ['shop', 'maths'],
    ]);
    const replies = stage.broker.trace.filter({ answers: { operation: 'double' } }).messages;
    expect(
      replies.map(({ operation, to, answers, body }) => [operation, to, answers?.body?.value, body?.value]),
    ).toEqual([
      ['double', 'shop', 1, 2],
      ['double', 'shop', 2, 4],
    ]);
    expect(stage.broker).toHaveMessage({ operation: 'double' }, { count: 2 });
    expect(stage.broker).toHaveMessage({ from: 'maths', operation: 'double' }, { count: 2 });
  }

  test('by a service', async () => {
    const maths = await channelOf('maths');
    await maths.assertQueue('double');
    await maths.consume('double', (call) => {
      const { replyTo, correlationId } = call!.properties as { replyTo: string; correlationId: string };
      void send(maths, replyTo, String(2 * Number(call!.content)), { correlationId });
      maths.ack(call!);
    });
    await expectAnswers();
    expect(stage.broker).toHaveMessage({ from: 'shop', headers: { 'reply-to': name || /^amq.gen/ } });
  });

  test('by a mock', async () => {
    await using maths = await new EventMock('maths', stage.broker).start();
    maths.returnFor(
      'double',
      new MockResponse().replyWith<number>(({ value }) => 2 * value),
    );
    await expectAnswers();
    maths.verify();
  });
});

test('a fault for an answer strikes it, whatever its address', async () => {
  const [shop, maths] = [await channelOf('shop'), await channelOf('maths')];
  await maths.assertQueue('double');
  await maths.consume('double', (call) => void send(maths, call!.properties.replyTo as string, '2'), {
    noAck: true,
  });
  const answers: string[] = [];
  await shop.consume('amq.rabbitmq.reply-to', (one) => answers.push(String(one?.content)), { noAck: true });
  stage.broker.on({ answers: { operation: 'double' } }).alter(() => 3);
  await send(shop, 'double', '1', { replyTo: 'amq.rabbitmq.reply-to' });
  await stage.broker.trace.waitFor({ to: 'shop' }, PATIENTLY);
  await shop.checkExchange('amq.topic');
  expect(answers).toEqual(['3']);
});

test('an acknowledgement counts once its transaction is committed, also after a fault', async () => {
  const connection = await connect(await stage.broker.urlFor('bank'));
  stage.afterwards(() => connection.close());
  const bank = await connection.createChannel();
  await bank.assertQueue('jobs');
  stage.broker.on({ to: 'bank', body: 1 }).drop();
  for (const job of [1, 2]) await stage.broker.publish('jobs', job, { exchange: '' });
  await transact(bank, 'select');
  const job = (await bank.get('jobs')) as GetMessage;
  bank.ack(job);
  await transact(bank, 'rollback');
  expect(fates()).toEqual([['bank dropped'], ['bank pending']]);
  bank.nack(job, false, false);
  await transact(bank, 'commit');
  await bank.close();
  expect(fates()).toEqual([['bank dropped'], ['bank rejected']]);
  expect(await (await channelOf('bank')).checkQueue('jobs')).toMatchObject({ messageCount: 0 });
});

test('faults strike the events of a transaction at its commit', async () => {
  const connection = await connect(await stage.broker.urlFor('shop'));
  stage.afterwards(() => connection.close());
  const [shop, bank] = [await connection.createChannel(), await channelOf('bank')];
  await bank.assertQueue('jobs');
  const received = await collect(bank, 'jobs');
  stage.broker.on({ body: 1 }).drop();
  stage.broker.on({ body: 2 }).alter(() => 20);
  await transact(shop, 'select');
  for (const job of '123') shop.sendToQueue('jobs', Buffer.from(job));
  await transact(shop, 'commit');
  await stage.settled();
  expect([texts(received).sort(), stage.broker.trace.length]).toEqual([['20', '3'], 3]);
});

test('each consumer of a stream gets each event, and none from before a reset', async () => {
  const read = async (role: string): Promise<ConsumeMessage[]> => {
    const channel = await channelOf(role);
    await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream' } });
    await channel.prefetch(10);
    return collect(channel, 'log', { arguments: { 'x-stream-offset': 'first' } });
  };
  const early = await read('early');
  await stage.broker.publish('log', 'same', { exchange: '' });
  await stage.settled();
  await stage.broker.reset();
  for (const entry of ['same', 'same']) await stage.broker.publish('log', entry, { exchange: '' });
  await stage.settled();
  const late = await read('late');
  await stage.broker.trace.waitFor({ to: 'late', outcome: 'acknowledged' }, { count: 2, ...PATIENTLY });
  expect([early, late].map(texts)).toEqual([
    ['same', 'same', 'same'],
    ['same', 'same'],
  ]);
  expect(fates()).toEqual(Array(2).fill(['early acknowledged', 'late acknowledged']));
});

test('a publish to an exchange that does not exist fails', async () => {
  const shop = await channelOf('shop');
  shop.publish('missing', 'key', Buffer.from('1'));
  expect(String(await once(shop, 'error'))).toContain("no exchange 'missing'");
  await expect(stage.broker.publish('key', 2, { exchange: 'missing' })).rejects.toThrow(
    "no exchange 'missing'",
  );
  await stage.broker.publish('key', 3);
  await stage.settled();
  expect(stage.broker.trace.messages.map(({ outcome }) => outcome)).toEqual([
    'failed',
    'failed',
    'delivered',
  ]);
});

test('stop() removes the queues that the services made', async () => {
  const bank = await channelOf('bank');
  await bank.assertQueue('jobs', { durable: true });
  const { queue } = await bank.assertQueue('', { durable: true });
  const direct = await channelAt(REAL_URL);
  await direct.checkQueue(queue);
  await direct.checkQueue('jobs');
  await stage.broker.stop();
  await expect((await channelAt(REAL_URL)).checkQueue('jobs')).rejects.toThrow('NOT_FOUND');
  await expect(direct.checkQueue(queue)).rejects.toThrow('NOT_FOUND');
});

test("without isolation, it joins the broker's other clients and leaves their queues alone", async () => {
  await using broker = await startTestBroker({ isolate: false, exchange: '' });
  const outsider = await channelAt(REAL_URL);
  for (const queue of ['inside', 'outside']) await outsider.assertQueue(queue);
  const received = await collect(await channelAt(await broker.urlFor('bank')), 'inside');
  await send(outsider, 'inside', 'hello');
  await broker.trace.waitFor({ from: undefined, to: 'bank', outcome: 'acknowledged' }, PATIENTLY);
  await broker.publish('outside', 'kept');
  await broker.reset();
  await broker.stop();
  expect(texts(received)).toEqual(['hello']);
  expect(await outsider.get('outside')).toMatchObject({ content: Buffer.from('kept') });
  for (const queue of ['inside', 'outside']) await outsider.deleteQueue(queue);
});

test('a refused login says so, without the password', async () => {
  const url = REAL_URL.replace('//', '//nobody:hunter2@');
  const error = String(await new Broker(url, PATIENTLY).start().catch((failure: unknown) => failure));
  expect(error).toMatch(/did not let us in: .*ACCESS.REFUSED/);
  expect(error).not.toContain('hunter2');
});

test('events that differ only in their properties are told apart when they overtake each other', async () => {
  const [slow, urgent, bank] = [await channelOf('slow'), await channelOf('urgent'), await channelOf('bank')];
  await bank.assertQueue('jobs', { maxPriority: 5 });
  await send(slow, 'jobs', 'same', { priority: 1 });
  await send(urgent, 'jobs', 'same', { priority: 5 });
  await bank.consume('jobs', (job) =>
    job!.properties.priority === 5 ? bank.reject(job!, false) : bank.ack(job!),
  );
  await stage.settled();
  expect(fates()).toEqual([['bank acknowledged'], ['bank rejected']]);
});

test('an event that goes to the reply address on the wrong exchange is no answer', async () => {
  const [shop, maths] = [await channelOf('shop'), await channelOf('maths')];
  await shop.assertQueue('answers');
  await send(shop, 'double', '1', { replyTo: 'answers', correlationId: 'c' });
  for (const exchange of ['amq.topic', ''])
    maths.publish(exchange, 'answers', Buffer.from('2'), { correlationId: 'c' });
  await maths.waitForConfirms();
  expect(stage.broker.trace.messages.map(({ answers }) => answers?.id)).toEqual([undefined, undefined, 1]);
});

test('what a mock takes is not returned as unroutable, and what the broker refuses does not reach it', async () => {
  await using bank = await new EventMock('bank', stage.broker).start();
  bank.returnFor('pay', new MockResponse(), new MockResponse().fromExchange('missing'));
  const shop = await channelOf('shop');
  const returned: unknown[] = [];
  shop.on('return', ({ fields }: ConsumeMessage) => returned.push(fields.routingKey));
  for (const key of ['pay', 'other']) shop.publish('amq.topic', key, Buffer.from('1'), { mandatory: true });
  await shop.waitForConfirms();
  shop.publish('missing', 'pay', Buffer.from('1'));
  await once(shop, 'error');
  await stage.settled();
  expect([returned, fates()]).toEqual([['other'], [['bank acknowledged'], [], []]]);
});
