import { Broker } from 'choreo-rehearsal';
import { PATIENTLY } from '../../../support/test-broker';
import { useBroker } from '../use-broker';
import { useMqttClients } from './use-mqtt-clients';

const stage = useBroker();
const { join, joinAt } = useMqttClients(stage);

test.each([0, 1, 2] as const)(
  'at QoS %d, both ends finish their handshakes whatever the faults',
  async (qos) => {
    const shop = await join('shop');
    const bank = await join('bank', { 'orders/+': qos });
    stage.broker.on({ body: 1 }).drop();
    stage.broker.on({ body: 2 }).duplicate();
    stage.broker.on({ body: 3, to: 'bank' }).drop();
    stage.broker.on({ body: 4, to: 'bank' }).duplicate();
    for (const payload of '12345') await shop.client.publishAsync('orders/new', payload, { qos });
    await bank.untilReceived(5);
    await stage.settled();
    expect(bank.texts).toEqual(['2', '2', '4', '4', '5']);
    expect(stage.broker.trace.messages.at(-1)!.outcome).toBe(qos === 0 ? 'delivered' : 'acknowledged');
  },
);

test('a burst of mixed QoS loses nothing', async () => {
  const shop = await join('shop');
  const bank = await join('bank', { '#': 1 });
  // Mosquitto discards what comes while 20 QoS 2 publishes are open.
  const numbers = Array.from({ length: 45 }, (_, index) => index);
  await Promise.all(
    numbers.map((n) => shop.client.publishAsync('n', String(n), { qos: (n % 3) as 0 | 1 | 2 })),
  );
  await bank.untilReceived(numbers.length);
  expect(bank.texts.map(Number).sort((one, other) => one - other)).toEqual(numbers);
});

test('a retained event reaches a late subscriber as the same message, until a reset', async () => {
  await stage.broker.publish('price', 4, { retain: true });
  const late = await join('late', { price: 1 });
  await late.untilReceived(1);
  await stage.settled();
  expect(stage.broker.trace.messages).toMatchObject([{ from: 'test', to: 'late' }]);

  await stage.broker.reset();
  const later = await join('later', { price: 1 });
  await stage.broker.publish('price', 5);
  await stage.settled();
  expect([late.texts, later.texts]).toEqual([['4', '5'], ['5']]);
});

test.each(['price/+', 'price/#', ''])(
  'a service that tries to retain on "%s" does not keep a reset from working',
  async (topic) => {
    const { client } = await join('shop');
    const hungUp = new Promise<void>((resolve) => client.once('close', resolve));
    client.publish(topic, '4', { retain: true });
    await hungUp;
    await stage.broker.publish('price', 4, { retain: true });

    await stage.broker.reset();

    const late = await join('late', { price: 1 });
    await stage.broker.publish('price', 5);
    await late.untilReceived(1);
    expect(late.texts).toEqual(['5']);
  },
);

test('a will is published by the service that was cut off, and not by one that said goodbye', async () => {
  const watcher = await join('watcher', { gone: 1 });
  const will = (name: string): object => ({ will: { topic: 'gone', payload: name, qos: 1 } });
  const polite = await join('polite', {}, will('polite'));
  await join('bank', {}, will('bank'));
  await polite.client.endAsync();
  stage.broker.cut('bank');
  await stage.settled();
  expect(watcher.texts).toEqual(['bank']);
  expect(stage.broker.trace.messages).toMatchObject([{ from: 'bank', to: 'watcher' }]);
});

test('the embedded broker says what it cannot do', async () => {
  await using broker = await new Broker(PATIENTLY).start();
  await expect(joinAt(await broker.urlFor('bank'), {}, { protocolVersion: 5 })).rejects.toThrow();
  await joinAt(broker.url, { '$share/g/jobs': 1 }).catch(() => {});
  await expect(broker.publish('a', 1, { correlationId: 'c' })).rejects.toThrow(
    'MQTT 3.1.1, which has no headers',
  );
  await expect(broker.publish('a/#', 1)).rejects.toThrow('cannot be empty or hold + or #');
  expect(() => broker.verify()).toThrow(/bank .* speaks MQTT 3.1.1[^]*no shared subscriptions/);
});
