import { EventMock, MockResponse } from 'choreo-rehearsal';
import { useMqttClients } from '../../../features/brokers/mqtt/use-mqtt-clients';
import { useBroker } from '../../../features/brokers/use-broker';
import { PATIENTLY, startTestBroker, TEST_BROKER_URL } from '../../../support/test-broker';

const stage = useBroker();
const { join, joinAt } = useMqttClients(stage, { protocolVersion: 5 });

test("a test's event starts a conversation, and has its properties", async () => {
  const bank = await join('bank', { ordered: 1 });
  await stage.broker.publish('ordered', 1, {
    headers: { Tenant: 'a' },
    correlationId: 'c',
    contentType: 'text/plain',
  });
  await stage.settled();
  expect(bank.packets[0]!.properties).toMatchObject({
    userProperties: { Tenant: 'a', traceparent: expect.stringMatching(/^00-[\da-f]{32}-/) },
    correlationData: Buffer.from('c'),
    contentType: 'text/plain',
  });
});

test('a mock replies on the response topic, with the correlation data as it came', async () => {
  await using maths = await new EventMock('maths', stage.broker).start();
  maths.returnFor(
    'double',
    new MockResponse().replyWith<number>(({ value }) => 2 * value),
  );
  const shop = await join('shop', { answers: 1 });
  const correlationData = Buffer.of(0xff, 0, 0xfe);
  await shop.client.publishAsync('double', '4', {
    qos: 1,
    properties: { responseTopic: 'answers', correlationData },
  });
  await stage.settled();
  expect(shop.packets).toMatchObject([{ payload: Buffer.from('8'), properties: { correlationData } }]);
  expect(stage.broker.trace.messages.map(({ conversation }) => conversation)).toEqual(['ff00fe', 'ff00fe']);
  expect(stage.broker.trace.messages[1]).toMatchObject({
    operation: 'double',
    url: 'answers',
    answers: { id: 1 },
  });
});

test('a shared subscription gives each event to one member', async () => {
  const members = [await join('one', { '$share/g/jobs': 1 }), await join('two', { '$share/g/jobs': 1 })];
  for (const job of [1, 2, 3, 4]) await stage.broker.publish('jobs', job);
  await stage.settled();
  expect(members.flatMap(({ texts }) => texts).sort()).toEqual(['1', '2', '3', '4']);
  expect(stage.broker.trace.messages.map(({ deliveries }) => deliveries.length)).toEqual([1, 1, 1, 1]);
});

test('a topic alias still works when the event that set it is dropped', async () => {
  const shop = await join('shop', {}, { autoAssignTopicAlias: true });
  const bank = await join('bank', { ordered: 1 });
  stage.broker.on({ operation: 'ordered' }, { nth: 1 }).drop();
  for (const payload of ['1', '2']) await shop.client.publishAsync('ordered', payload, { qos: 1 });
  await stage.settled();
  expect(bank.texts).toEqual(['2']);
});

test('stop() leaves no retained event at the broker', async () => {
  const outsider = await joinAt(TEST_BROKER_URL!, { 'left-behind': 1 });
  await stage.broker.publish('left-behind', 'kept', { retain: true });
  await stage.broker.stop();
  await outsider.untilReceived(2);
  expect(outsider.texts).toEqual(['kept', '']);
});

test("without isolation, it joins the broker's other clients", async () => {
  await using broker = await startTestBroker({ isolate: false });
  const outsider = await joinAt(TEST_BROKER_URL!, { outside: 1 });
  await joinAt(await broker.urlFor('bank'), { inside: 1 });
  for (const payload of ['same', 'same']) await outsider.client.publishAsync('inside', payload, { qos: 1 });
  await broker.trace.waitFor({ from: undefined, to: 'bank' }, { count: 2, ...PATIENTLY });
  await broker.publish('outside', 'hello');
  await outsider.untilReceived(1);
  expect([outsider.texts, broker.trace.length]).toEqual([['hello'], 3]);
});

describe('a will with a delay', () => {
  const leaving = (sessionExpiryInterval: number, willDelayInterval: number) => ({
    ...{ clientId: 'device', clean: false, properties: { sessionExpiryInterval } },
    will: { topic: 'gone', payload: 'x', qos: 1 as const, properties: { willDelayInterval } },
  });

  test('comes when the session ends, from its service, though only a mock listens', async () => {
    await using watcher = await new EventMock('watcher', stage.broker).start();
    watcher.returnFor('gone', new MockResponse());
    await join('device', {}, leaving(1, 3600));
    stage.broker.cut('device');
    await stage.broker.trace.waitFor({ from: 'device', to: 'watcher' }, PATIENTLY);
    expect(stage.broker.trace.length).toBe(1);
  });

  test('is one event, which a fault can alter', async () => {
    const watcher = await join('watcher', { gone: 1 });
    stage.broker.on({ from: 'device' }).alter(() => 'y');
    await join('device', {}, leaving(3600, 1));
    stage.broker.cut('device');
    await watcher.untilReceived(1);
    await stage.broker.trace.settled(PATIENTLY);
    expect([watcher.texts, stage.broker.trace.length]).toEqual([['y'], 1]);
  });
});

test('an event that is too large for its only consumer is not waited for', async () => {
  const small = await join('small', { news: 1 }, { properties: { maximumPacketSize: 300 } });
  for (const size of [1000, 290, 10]) await stage.broker.publish('news', 'x'.repeat(size));
  await stage.settled();
  expect(small.texts).toEqual(['x'.repeat(10)]);
});
