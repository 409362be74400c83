import { connect } from 'amqplib';
import type { Broker, Message } from 'choreo-rehearsal';
import { fixture, object, useFiles, version3 } from '../../../features/asyncapi/documents';
import { startTestBroker } from '../../../support/test-broker';

const save = useFiles();
const INVOICE = { number: 1, lines: [] };
const pathsOf = ({ violations }: Message): string[] => violations.map(({ path }) => path);

async function declare(broker: Broker, exchange: string, type: string): Promise<void> {
  const connection = await connect(await broker.urlFor('admin'));
  await (await connection.createChannel()).assertExchange(exchange, type, { durable: false });
  await connection.close();
}

test('an operation goes to its exchange, with its required headers and its correlation id', async () => {
  await using broker = await startTestBroker({ contract: fixture('billing-2.json') });
  await declare(broker, 'billing', 'topic');

  const event = await broker.publish('invoiceIssued', INVOICE, {
    parameters: { kind: 'final' },
    correlationId: 'r-1',
  });

  expect(event).toMatchObject({ url: 'invoice.final.issued', operation: 'invoiceIssued', violations: [] });
  expect(event.headers).toMatchObject({
    exchange: 'billing',
    tenant: expect.stringMatching(/^\d+$/),
    requestid: 'r-1',
  });
});

test('headers are read as their schema says, whatever their case, and others are let be', async () => {
  await using broker = await startTestBroker({ contract: fixture('billing-2.json') });
  await declare(broker, 'billing', 'topic');
  const publish = (headers: Record<string, string>): Promise<Message> =>
    broker.publish('invoice.a.issued', JSON.stringify(INVOICE), { headers, validate: false });

  expect(pathsOf(await publish({ Tenant: '7', other: 'x' }))).toEqual([]);
  expect(pathsOf(await publish({ tenant: 'seven' }))).toEqual(['headers.tenant']);
  expect(pathsOf(await publish({}))).toEqual(['headers.tenant']);
});

test('the same routing key at another exchange is not on the channel', async () => {
  await using broker = await startTestBroker({ contract: fixture('billing-2.json') });

  const event = await broker.publish('invoice.a.issued', INVOICE, { exchange: 'amq.topic' });

  expect(event.operation).toBe('invoice.a.issued');
});

test('a channel that is a queue is reached by its name, through the default exchange', async () => {
  await using broker = await startTestBroker({ contract: fixture('billing-2.json') });

  const event = await broker.publish('remind');

  expect(event).toMatchObject({ url: 'billing-reminders', operation: 'remind', headers: { exchange: '' } });
});

test('a fanout exchange takes any routing key, and "cc" gives the key to publish with', async () => {
  const channel = { address: null, bindings: { amqp: { exchange: { name: 'amq.fanout', type: 'fanout' } } } };
  const operation = { bindings: { amqp: { cc: ['all.things'] } } };
  await using broker = await startTestBroker({ contract: save(version3({}, { channel, operation })) });

  expect((await broker.publish('it', 'x')).url).toBe('all.things');
  expect((await broker.publish('whatever', 'x', { exchange: 'amq.fanout' })).operation).toBe('it');
});

test("a protocol's own property answers to any of its spellings", async () => {
  const thing = { headers: object({ correlation_id: { type: 'string', minLength: 3 } }) };
  await using broker = await startTestBroker({ contract: save(version3({ thing })) });
  const publish = (correlationId: string): Promise<Message> =>
    broker.publish('things', 'x', { correlationId, validate: false });

  expect(pathsOf(await publish('abc'))).toEqual([]);
  expect(pathsOf(await publish('a'))).toEqual(['headers.correlation_id']);
});

test.each([
  ['application/xml', ['headers.content-type']],
  ['application/x-protobuf', ['headers.content-type']],
  ['application/vnd.things+json; charset=utf-8', []],
  ['text/plain', []],
])('JSON that is labelled %s has the violations %j', async (contentType, paths) => {
  const thing = { contentType: 'application/json', payload: object({}) };
  await using broker = await startTestBroker({ contract: save(version3({ thing })) });

  expect(pathsOf(await broker.publish('things', '{}', { contentType, validate: false }))).toEqual(paths);
});

describe('a queue whose address is a routing key', () => {
  function queueCalled(id: string): string {
    const bindings = { amqp: { is: 'queue', queue: { name: 'billing' } } };
    const channels = { [id]: { address: 'order.{step}', bindings } };
    const operations = { it: { action: 'receive', channel: { $ref: `#/channels/${id}` } } };
    return save(version3({}, { root: { channels, operations } }));
  }

  test('takes that key at any exchange, and is reached by its name', async () => {
    await using broker = await startTestBroker({ contract: queueCalled('billing') });

    expect(await broker.publish('order.placed', 'x', { exchange: 'amq.direct' })).toMatchObject({
      operation: 'it',
      path: { step: 'placed' },
    });
    expect(await broker.publish('it', 'x')).toMatchObject({ url: 'billing', headers: { exchange: '' } });
  });

  test("is at the exchange in its channel's name, as FastStream writes it", async () => {
    await using broker = await startTestBroker({ contract: queueCalled('billing:amq.direct:OnOrder') });

    expect(await broker.publish('it', 'x', { parameters: { step: 'placed' } })).toMatchObject({
      url: 'order.placed',
      operation: 'it',
      headers: { exchange: 'amq.direct' },
    });
    expect((await broker.publish('order.paid', 'x', { exchange: 'amq.topic' })).operation).toBe('order.paid');
  });
});

test('a routing key at the wrong exchange is told the right one', async () => {
  await using broker = await startTestBroker({ contract: fixture('billing-2.json') });
  const connection = await connect(await broker.urlFor('shop'));
  const channel = await connection.createConfirmChannel();
  channel.publish('amq.topic', 'invoice.a.issued', Buffer.from('{}'));
  await channel.waitForConfirms();
  await connection.close();

  expect(() => broker.verify()).toThrow('invoiceIssued has that routing key at the exchange "billing"');
});
