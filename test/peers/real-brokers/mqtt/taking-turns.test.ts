import { connect as open, connectAsync, type IClientOptions, type MqttClient } from 'mqtt';
import { PATIENTLY, startTestBroker, TEST_BROKER_URL } from '../../../support/test-broker';
import { startDoomedRun } from '../setup/killed-run';

const REAL_URL = TEST_BROKER_URL!;
const clients: MqttClient[] = [];

afterEach(async () => {
  for (const client of clients.splice(0)) await client.endAsync(true);
});

async function connect(url: string, options: IClientOptions = {}): Promise<MqttClient> {
  const client = await connectAsync(url, { reconnectPeriod: 0, ...options }, false);
  clients.push(client);
  return client;
}

async function retainedAt(url: string): Promise<Record<string, string>> {
  const found: Record<string, string> = {};
  const client = await connect(url);
  client.on('message', (topic, payload) => (found[topic] = String(payload)));
  await client.subscribeAsync('#');
  await client.unsubscribeAsync('#');
  return found;
}

/** Gives the first message that waits in a session. */
async function resumeAndEnd(session: IClientOptions): Promise<string> {
  const client = open(REAL_URL, { ...session, reconnectPeriod: 0 });
  const first = await new Promise<Buffer>((resolve) =>
    client.once('message', (_, payload) => resolve(payload)),
  );
  await client.endAsync(true);
  await (await connect(REAL_URL, { ...session, clean: true })).endAsync();
  return String(first);
}

test('a run waits for the one before it, and says so when it gives up', async () => {
  await using first = await startTestBroker();
  await expect(startTestBroker({ turnTimeout: 200 })).rejects.toThrow('was in use by another run for 200 ms');
  expect(await retainedAt(await first.urlFor('bank'))).toEqual({});
  expect(first.trace.length).toBe(0);
});

test('what was retained before the run is there during it, and again after a reset, a stop or a kill', async () => {
  const owner = await connect(REAL_URL);
  await owner.publishAsync('price', 'theirs', { qos: 1, retain: true });
  const kill = await startDoomedRun(`
    const options = { clientId: 'bank', clean: false, will: { topic: 'gone', payload: 'old', retain: true } };
    const bank = await require('mqtt').connectAsync(await broker.urlFor('bank'), options);
    await bank.subscribeAsync('jobs', { qos: 1 });
    for (const topic of ['price', 'stock']) await bank.publishAsync(topic, 'old', { qos: 1, retain: true });`);
  const starting = startTestBroker();
  await kill();
  await using broker = await starting;
  expect(await retainedAt(broker.url)).toEqual({ price: 'theirs' });
  await connect(await broker.urlFor('bank'), { clientId: 'bank', clean: false });
  expect((await broker.publish('jobs', 1)).outcome).toBe('delivered');

  await broker.publish('price', 'ours', { retain: true });
  await broker.reset();
  expect(await retainedAt(broker.url)).toEqual({ price: 'theirs' });
  await broker.publish('price', '', { retain: true });
  await broker.stop();
  const left = await retainedAt(REAL_URL);
  await owner.publishAsync('price', '', { qos: 1, retain: true });
  expect(left).toEqual({ price: 'theirs' });
});

test('a session from before the run is kept, and refused while messages wait in it', async () => {
  const session = { clientId: 'theirs', clean: false };
  const before = await connect(REAL_URL, session);
  await before.subscribeAsync('jobs', { qos: 1 });
  await before.endAsync();
  {
    await using broker = await startTestBroker();
    await connect(await broker.urlFor('bank'), session);
    await broker.publish('jobs', 'new');
    await broker.trace.waitFor({ from: 'test', to: 'bank', outcome: 'acknowledged' }, PATIENTLY);
  }
  await (await connect(REAL_URL)).publishAsync('jobs', 'precious', { qos: 1 });
  await using broker = await startTestBroker();
  await expect(connect(await broker.urlFor('bank'), session)).rejects.toThrow('Not authorized');
  expect(() => broker.verify()).toThrow(
    'The session of "theirs" holds messages that were waiting before this run',
  );
  await broker.stop();
  expect(await resumeAndEnd(session)).toBe('precious');
});

test.each<IClientOptions>([{ clean: true }, { clean: false, protocolVersion: 5 }])(
  'a refusal keeps the session that the service would have ended with %j',
  async (options) => {
    const session = { clientId: 'theirs', clean: false };
    const before = await connect(REAL_URL, session);
    await before.subscribeAsync('jobs', { qos: 2 });
    await before.endAsync();
    await (await connect(REAL_URL)).publishAsync('jobs', 'precious', { qos: 2 });
    await using broker = await startTestBroker();
    await expect(connect(await broker.urlFor('bank'), { ...session, ...options })).rejects.toThrow(
      'Not authorized',
    );
    await broker.stop();
    expect(await resumeAndEnd(session)).toBe('precious');
  },
);

test("the run's events do not stay in a session from before it", async () => {
  const session = { clientId: 'theirs', clean: false };
  const before = await connect(REAL_URL, session);
  await before.subscribeAsync('jobs', { qos: 1 });
  await before.endAsync();
  await using broker = await startTestBroker();
  await (await connect(await broker.urlFor('bank'), session)).endAsync();
  for (let job = 0; job < 50; job++) await broker.publish('jobs', job);
  await broker.stop();
  await (await connect(REAL_URL)).publishAsync('jobs', 'theirs', { qos: 1 });
  expect(await resumeAndEnd(session)).toBe('theirs');
});

test("what another client retains after the run's event stays, and a value that is put back is delivered", async () => {
  const owner = await connect(REAL_URL);
  await owner.publishAsync('door', 'closed', { qos: 1, retain: true });
  await using broker = await startTestBroker();
  for (const topic of ['door', 'price']) await broker.publish(topic, 'closed', { retain: true });
  await owner.publishAsync('price', 'newer', { qos: 1, retain: true });
  await broker.reset();
  const seen = await retainedAt(broker.url);
  for (const topic of ['door', 'price']) await owner.publishAsync(topic, '', { qos: 1, retain: true });
  expect(seen).toEqual({ door: 'closed', price: 'newer' });
});
