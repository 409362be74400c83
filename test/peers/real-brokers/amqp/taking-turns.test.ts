import { connect, type ChannelModel, type ConfirmChannel, type Options } from 'amqplib';
import type { Broker } from 'choreo-rehearsal';
import { PATIENTLY, startTestBroker } from '../../../support/test-broker';
import { startDoomedRun } from '../setup/killed-run';
import { rabbitmqctl } from '../setup/rabbitmqctl';
import { collect, REAL_URL, send, texts } from './use-channels';

let connection: ChannelModel;
let owner: ConfirmChannel;

beforeEach(async () => {
  connection = await connect(REAL_URL);
  owner = await connection.createConfirmChannel();
  await owner.assertExchange('theirs', 'topic');
  await owner.assertQueue('kept');
  await owner.bindQueue('kept', 'theirs', '#');
});

afterEach(async () => {
  await owner.deleteExchange('theirs');
  for (const queue of ['kept', 'rehearsal.ledger']) await owner.deleteQueue(queue);
  await connection.close();
});

async function channelOf(broker: Broker, complaints: string[] = []): Promise<ConfirmChannel> {
  const own = await connect(await broker.urlFor('bank'));
  own.on('error', (error) => complaints.push(String(error)));
  return (await own.createConfirmChannel()).on('error', () => {});
}

async function takeAll(): Promise<string[]> {
  const found = [];
  for (let one; (one = await owner.get('kept', { noAck: true }));) found.push(one.content.toString());
  return found;
}

test('a run waits for the one before it, and says so when it gives up', async () => {
  await using first = await startTestBroker();
  await expect(startTestBroker({ turnTimeout: 200 })).rejects.toThrow('was in use by another run for 200 ms');
  const order: string[] = [];
  const next = startTestBroker().finally(() => order.push('started'));
  await first.publish('any', 1);
  await first.reset();
  order.push('stopping');
  await first.stop();
  await (await next).stop();
  expect(order).toEqual(['stopping', 'started']);
});

test('a run leaves no queue or exchange of its own, and all that were there', async () => {
  await owner.deleteQueue('rehearsal.ledger');
  const list = async (): Promise<string[]> =>
    `${await rabbitmqctl('list_queues', 'name')}${await rabbitmqctl('list_exchanges', 'name')}`
      .split('\n')
      .sort();
  const before = await list();
  await using broker = await startTestBroker();
  const bank = await channelOf(broker);
  for (const exchange of ['theirs', 'ours']) await bank.assertExchange(exchange, 'topic');
  for (const queue of ['kept', 'made', '']) await bank.assertQueue(queue);
  await broker.stop();
  expect(await list()).toEqual(before);
});

test('a killed run blocks nobody, and what it left is gone', async () => {
  const kill = await startDoomedRun(`
    const channel = await (await require('amqplib').connect(await broker.urlFor('bank'))).createChannel();
    await channel.assertQueue('made', { maxLength: 5 });
    await broker.publish('made', 'old', { exchange: '' });
    await broker.publish('any', 'old', { exchange: 'theirs' });`);
  const starting = startTestBroker();
  await kill();
  await using broker = await starting;
  const bank = await channelOf(broker);
  await bank.assertQueue('made');
  const received = [await collect(bank, 'made'), await collect(bank, 'kept')];
  await send(bank, 'made', 'new');
  await send(bank, 'kept', 'new');
  await broker.trace.settled(PATIENTLY);
  expect(received.map(texts)).toEqual([['new'], ['new']]);
  broker.verify();
});

test('a queue of a killed run that somebody has since put messages in is left alone', async () => {
  const kill = await startDoomedRun(`
    const channel = await (await require('amqplib').connect(await broker.urlFor('bank'))).createChannel();
    await channel.assertQueue('made');
    await broker.publish('made', 'old', { exchange: '' });`);
  await kill();
  await send(owner, 'made', 'precious');
  await (await startTestBroker()).stop();
  const left = await owner.get('made', { noAck: true });
  await owner.deleteQueue('made');
  expect(left).toMatchObject({ content: Buffer.from('precious') });
});

test("a quorum queue's older message is refused too, though the run's own could have been the first", async () => {
  await owner.deleteQueue('kept');
  await owner.assertQueue('kept', { arguments: { 'x-queue-type': 'quorum' } });
  await send(owner, 'kept', 'precious');
  await using broker = await startTestBroker();
  await broker.publish('any', 'new', { exchange: 'theirs' });
  const received = await collect(await channelOf(broker), 'kept').catch(() => []);
  await expect(broker.trace.waitFor({ to: 'bank' }, PATIENTLY)).rejects.toThrow(
    'were waiting before this run',
  );
  await broker.stop();
  expect(received).toEqual([]);
  expect(await new Promise((resolve) => void owner.consume('kept', resolve))).toMatchObject({
    content: Buffer.from('precious'),
  });
});

test.each<[string, (bank: ConfirmChannel) => Promise<unknown>]>([
  ['consume', (bank) => bank.consume('kept', () => {}, { noAck: true })],
  ['get', (bank) => bank.get('kept', { noAck: true })],
  ['purge', (bank) => bank.purgeQueue('kept')],
  ['delete', (bank) => bank.deleteQueue('kept')],
])('a service may not %s what was waiting before the run', async (_, use) => {
  await send(owner, 'kept', 'precious');
  await using broker = await startTestBroker();
  const complaints: string[] = [];
  await expect(use(await channelOf(broker, complaints))).rejects.toThrow();
  const refusal = 'The queue "kept" holds messages that were waiting before this run';
  expect(complaints.join()).toContain(refusal);
  await expect(broker.trace.settled()).rejects.toThrow(refusal);
  expect(() => broker.verify()).toThrow(refusal);
  await broker.stop();
  expect(await owner.get('kept')).toMatchObject({
    content: Buffer.from('precious'),
    fields: { redelivered: false },
  });
});

test("a reset and a stop take only the run's events out of a queue that was there, even where they are alike", async () => {
  await send(owner, 'kept', 'same');
  await using broker = await startTestBroker();
  const bank = await channelOf(broker);
  await send(bank, 'kept', 'same');
  await send(owner, 'kept', 'meanwhile');
  await broker.reset();
  await send(bank, 'kept', 'same');
  await broker.stop();
  expect(await takeAll()).toEqual(['same', 'meanwhile']);
});

test('a service whose own event waits behind older ones gets only that, and verify() fails', async () => {
  await send(owner, 'kept', 'precious');
  await using broker = await startTestBroker();
  const bank = await channelOf(broker);
  await send(bank, 'kept', 'new');
  const received = await collect(bank, 'kept');
  await broker.trace.settled(PATIENTLY);
  expect(texts(received)).toEqual(['new']);
  expect(() => broker.verify()).toThrow('were waiting before this run');
  await broker.stop();
  expect(await takeAll()).toEqual(['precious']);
});

test('events that come by a binding from before the run are told apart, and none is left for the next', async () => {
  {
    await using earlier = await startTestBroker();
    await earlier.publish('any', 'of the earlier run', { exchange: 'theirs' });
  }
  await using broker = await startTestBroker();
  const bank = await channelOf(broker);
  for (let count = 0; count < 3; count++) bank.publish('theirs', 'any', Buffer.from('same'));
  await bank.waitForConfirms();
  const received = await collect(bank, 'kept');
  await broker.trace.waitFor({ from: 'bank', outcome: 'acknowledged' }, { count: 3, ...PATIENTLY });
  expect(received.map(({ content, fields }) => [String(content), fields.redelivered])).toEqual(
    Array(3).fill(['same', false]),
  );
  expect(broker.trace.length).toBe(3);
  broker.verify();
});

test.each<[string, Options.AssertQueue]>([
  ['one that is like an event of the run', {}],
  ["one that the run's event overtakes", { maxPriority: 5 }],
])('no waiting message is consumed, not even %s', async (_, options) => {
  await owner.deleteQueue('kept');
  await owner.assertQueue('kept', options);
  await owner.bindQueue('kept', 'theirs', '#');
  for (const text of ['same', 'precious']) owner.publish('theirs', 'any', Buffer.from(text));
  await owner.waitForConfirms();
  await using broker = await startTestBroker();
  const bank = await channelOf(broker);
  bank.publish('theirs', 'any', Buffer.from('same'), { priority: 5 });
  await bank.waitForConfirms();
  await expect(collect(bank, 'kept')).rejects.toThrow();
  await broker.stop();
  expect((await takeAll()).sort()).toEqual(['precious', 'same']);
});

test("a run does not push a full queue's messages out, nor wear out those of a queue that it only declares", async () => {
  const limits = { 'x-queue-type': 'quorum', 'x-delivery-limit': 1 };
  await owner.deleteQueue('kept');
  await owner.assertQueue('kept', { arguments: limits });
  await owner.assertQueue('full', { maxLength: 1 });
  for (const queue of ['kept', 'full']) await send(owner, queue, 'precious');
  for (let run = 0; run < 3; run++) {
    await using broker = await startTestBroker();
    await broker.publish('any', 1);
    await (await channelOf(broker)).assertQueue('kept', { arguments: limits });
    await expect(broker.publish('full', 'ours', { exchange: '' })).rejects.toThrow(
      'were waiting before this run',
    );
  }
  const left = await owner.get('full', { noAck: true });
  await owner.deleteQueue('full');
  expect([left && String(left.content), await takeAll()]).toEqual(['precious', ['precious']]);
});

test("another client's message is delivered after a reset, though the run has said the same", async () => {
  await using broker = await startTestBroker();
  const received = await collect(await channelOf(broker), 'kept');
  await broker.publish('kept', 'tick', { exchange: '' });
  await broker.trace.settled(PATIENTLY);
  await broker.reset();
  await send(owner, 'kept', 'tick');
  await broker.trace.waitFor({ from: undefined, outcome: 'acknowledged' }, PATIENTLY);
  expect(texts(received)).toEqual(['tick', 'tick']);
});
