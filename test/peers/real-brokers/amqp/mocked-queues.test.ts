import { EventMock, MockResponse } from 'choreo-rehearsal';
import { useBroker, type Stage } from '../../../features/brokers/use-broker';
import { collect, useChannels } from './use-channels';

function rig(stage: Stage) {
  const { channelOf } = useChannels(stage);
  return {
    channelOf,
    async mock(role: string, name: string, response = new MockResponse()): Promise<EventMock> {
      const mock = await new EventMock(role, stage.broker).start();
      stage.afterwards(() => mock.stop());
      return mock.returnFor(name, response);
    },
    /** Sends an order to each address, and gives who got each. */
    async receiversAt(...addresses: [exchange: string, key: string][]): Promise<string[]> {
      const shop = await channelOf('shop');
      for (const [exchange, key] of addresses) {
        if (/^[^.]+$/.test(exchange)) await shop.assertExchange(exchange, 'topic');
        shop.publish(exchange, key, Buffer.from('{"pattern":"ordered"}'));
        await shop.waitForConfirms();
      }
      await stage.settled();
      return stage.broker.trace.messages.map(({ deliveries }) =>
        deliveries
          .map(({ to }) => to)
          .sort()
          .join(),
      );
    },
  };
}

describe('where a field names the operation', () => {
  const stage = useBroker({ operationField: 'pattern', exchange: 'right' });
  const { channelOf, mock, receiversAt } = rig(stage);

  test("a mock gets nothing from the wrong exchange or another role's queue, and says where its events went", async () => {
    const bank = await mock('bank', 'ordered');
    const mail = await channelOf('mail');
    await mail.assertQueue('mail-queue');
    await collect(mail, 'mail-queue');
    expect(await receiversAt(['', 'mail-queue'], ['wrong', 'any'])).toEqual(['mail', '']);
    expect(() => bank.verify()).toThrow('It was sent to the exchange "wrong" with the key "any"');
  });

  test("it gets what goes to the broker's exchange, or to the one queue that nobody consumes", async () => {
    await mock('bank', 'ordered');
    expect(await receiversAt(['right', 'any'], ['', 'bank-queue'])).toEqual(['bank', 'bank']);
    stage.broker.verify();
  });

  test('two queues that could be its own are an error', async () => {
    await mock('bank', 'ordered');
    expect(await receiversAt(['', 'one'], ['', 'other'])).toEqual(['bank', '']);
    expect(() => stage.broker.verify()).toThrow(
      /bank mock may or may not get "ordered".*also come by the queue "one".*fromQueue/,
    );
  });

  test('so are two mocks that one queue could belong to', async () => {
    for (const role of ['bank', 'mail']) await mock(role, 'ordered');
    await receiversAt(['', 'one']);
    expect(() => stage.broker.verify()).toThrow('the bank mock takes it from there');
  });

  test('stubs settle it', async () => {
    await mock('bank', 'ordered', new MockResponse().fromQueue('one'));
    await mock('mail', 'ordered', new MockResponse().fromQueue('other'));
    await mock('audit', 'ordered', new MockResponse().fromExchange('all', 'eu.*'));
    expect(await receiversAt(['', 'other'], ['', 'one'], ['all', 'eu.new'], ['all', 'us.new'])).toEqual([
      'mail',
      'bank',
      'audit',
      '',
    ]);
    stage.broker.verify();
  });

  test('a stated queue gets what its bindings bring, and no more', async () => {
    await mock('bank', 'ordered', new MockResponse().fromQueue('one'));
    const shop = await channelOf('shop');
    await shop.assertExchange('all', 'topic');
    await shop.assertQueue('one');
    await shop.bindQueue('one', 'all', 'eu.*');
    expect(await receiversAt(['all', 'eu.new'], ['all', 'us.new'], ['right', 'eu.new'])).toEqual([
      'bank',
      '',
      '',
    ]);
  });
});

describe('with no settings', () => {
  const stage = useBroker();
  const { mock, receiversAt } = rig(stage);

  test('an exchange that nothing names is an error', async () => {
    await mock('bank', 'ordered');
    expect(await receiversAt(['amq.topic', 'ordered'], ['orders', 'ordered'])).toEqual(['bank', '']);
    expect(() => stage.broker.verify()).toThrow('The bank mock may or may not get "ordered"');
  });

  test('an event with no routing key is named after its exchange, and a stub by that name gets it', async () => {
    await mock('bank', 'OrderPlaced');
    expect(await receiversAt(['OrderPlaced', ''], ['OrderCancelled', ''])).toEqual(['bank', '']);
    expect(stage.broker.trace.messages.map(({ operation }) => operation)).toEqual([
      'OrderPlaced',
      'OrderCancelled',
    ]);
  });
});
