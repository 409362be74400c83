import { once } from 'node:events';
import { connect, type ConfirmChannel, type ConsumeMessage, type Options } from 'amqplib';
import { Broker, EventMock, MockResponse } from 'choreo-rehearsal';
import { useBroker } from '../../../features/brokers/use-broker';
import { PATIENTLY, startTestBroker, TEST_BROKER_URL } from '../../../support/test-broker';

const stage = useBroker();
const REAL_URL = TEST_BROKER_URL!;

async function channelAt(url: string): Promise<ConfirmChannel> {
  const connection = await connect(url, { noDelay: true });
  connection.on('error', () => {});
  stage.afterwards(() => connection.close().catch(() => {}));
  return (await connection.createConfirmChannel()).on('error', () => {});
}

async function channelOf(role: string, service?: string): Promise<ConfirmChannel> {
  return channelAt(await stage.broker.urlFor(role, { service }));
}

async function collect(channel: ConfirmChannel, queue: string): Promise<ConsumeMessage[]> {
  const received: ConsumeMessage[] = [];
  await channel.consume(queue, (message) => {
    if (message === null) return;
    received.push(message);
    channel.ack(message);
  });
  return received;
}

function send(
  channel: ConfirmChannel,
  queue: string,
  text: string,
  options?: Options.Publish,
): Promise<void> {
  channel.sendToQueue(queue, Buffer.from(text), options);
  return channel.waitForConfirms();
}

function texts(messages: ConsumeMessage[]): string[] {
  return messages.map(({ content }) => content.toString());
}

function fates(): string[][] {
  return stage.broker.trace.messages.map(({ deliveries }) =>
    deliveries.map(({ toService, outcome }) => `${toService} ${outcome}`),
  );
}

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

test('a dead letter is the same message, and names its queues as the service does', async () => {
  const [bank, morgue] = [await channelOf('bank'), await channelOf('morgue')];
  await morgue.assertExchange('dead', 'fanout');
  await morgue.assertQueue('letters');
  await morgue.bindQueue('letters', 'dead', '');
  const letters = await collect(morgue, 'letters');
  await bank.assertQueue('jobs', { deadLetterExchange: 'dead' });
  await bank.consume('jobs', (job) => bank.reject(job!, false));
  await stage.broker.publish('jobs', 1, { exchange: '' });
  await stage.settled();
  expect(letters).toMatchObject([
    {
      fields: { exchange: 'dead', routingKey: 'jobs' },
      properties: { headers: { 'x-death': [{ queue: 'jobs' }] } },
    },
  ]);
  expect(fates()).toEqual([['bank rejected', 'morgue acknowledged']]);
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

test('a publish to an exchange that does not exist fails, by the name that the service used', async () => {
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
  await expect((await channelAt(REAL_URL)).checkQueue('jobs')).rejects.toThrow('NOT_FOUND');
  await stage.broker.stop();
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
});

test('a refused login says so, without the password', async () => {
  const url = REAL_URL.replace('//', '//nobody:hunter2@');
  const error = String(await new Broker(url, PATIENTLY).start().catch((failure: unknown) => failure));
  expect(error).toMatch(/did not let us in: .*ACCESS.REFUSED/);
  expect(error).not.toContain('hunter2');
});
