import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { MockResponse, RSClient, RSMock } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';
import { PATIENTLY, startTestBroker } from '../../support/test-broker';
import { useBroker } from './use-broker';

describe('reset()', () => {
  const stage = useBroker();

  test('forgets the trace and the faults, and held events go no further', async () => {
    const bank = await stage.join('bank', 'ordered');
    const hold = stage.broker.on({ operation: 'ordered' }).hold();
    await stage.broker.publish('ordered', 'old');
    await stage.broker.reset();
    hold.release();
    await stage.broker.publish('ordered', 'new');
    await stage.settled();
    expect(bank.texts).toEqual(['new']);
    expect(stage.broker.trace.messages.map(({ id, body }) => [id, body?.value])).toEqual([[1, 'new']]);
  });

  test('empties what waits for an absent consumer, even where the next test says the same', async () => {
    await stage.join('bank', 'ordered');
    stage.broker.cut('bank', { reconnect: false });
    for (const payload of ['same', 'old', 'same']) await stage.broker.publish('ordered', payload);
    await stage.broker.reset();
    for (const payload of ['same', 'last']) await stage.broker.publish('ordered', payload);

    const bank = await stage.join('bank');
    await stage.settled();
    expect(bank.texts).toEqual(['same', 'last']);
    expect(stage.broker.trace.messages.map(({ deliveries }) => deliveries.length)).toEqual([1, 1]);
  });

  test('ends a chain of events that would go on for ever', async () => {
    const relay = await stage.join('relay', 'again');
    relay.onEvent((topic, payload) => void relay.publish(topic, payload));
    for (let chain = 0; chain < 10; chain++) await stage.broker.publish('again', chain);
    await relay.untilReceived(100);
    await stage.broker.reset();
    await stage.broker.trace.settled(PATIENTLY);
    expect(stage.broker.trace.messages).toEqual([]);
  });

  test("withholds what a slow service publishes for the last test's conversation", async () => {
    const slow = await stage.join('slow');
    const bank = await stage.join('bank', 'paid');
    await using door = await new RSMock('door').returnFor('GET /', new MockResponse()).start();
    await new RSClient({ endpoint: door.url, ...PATIENTLY }).get('/');
    const envelope = JSON.stringify({ traceparent: door.trace.messages[0]!.headers.traceparent });
    await stage.broker.publish('ordered', envelope);
    await stage.broker.reset();
    await slow.publish('paid', envelope);
    await slow.publish('paid', 'new');
    await stage.settled();
    expect([bank.texts, stage.broker.trace.length]).toEqual([['new'], 1]);
  });
});

test('brokers that start at once do not see each other, though their services have the same names', async () => {
  const heardIn = async (run: string): Promise<string[]> => {
    await using broker = await startTestBroker();
    await using bank = await Peer.connect(await broker.urlFor('bank'), 'bank', '#');
    await bank.publish('ordered', run);
    await broker.trace.settled(PATIENTLY);
    return bank.texts;
  };
  const runs = ['first', 'second', 'third', 'fourth'];
  expect(await Promise.all(runs.map(heardIn))).toEqual(runs.map((run) => [run]));
});

test('a stopped broker keeps its trace, and can be started again', async () => {
  await using broker = await startTestBroker();
  await using bank = await Peer.connect(await broker.urlFor('bank'), 'bank', 'ordered');
  await broker.publish('ordered', 1);
  await broker.stop();
  await bank.closed;
  await expect(broker.publish('ordered', 2)).rejects.toThrow('The broker is not running.');

  await broker.start();
  await using again = await Peer.connect(await broker.urlFor('bank'), 'bank', 'ordered');
  await broker.publish('ordered', 3);
  await broker.trace.settled(PATIENTLY);
  expect([again.texts, broker.trace.length]).toEqual([['3'], 2]);
});

test("it works under jest's fake timers", async () => {
  jest.useFakeTimers();
  try {
    await using broker = await startTestBroker();
    broker.on({ operation: 'ordered' }).delay(20);
    await broker.publish('ordered', 1);
    await broker.trace.settled(PATIENTLY);
    expect(broker.trace.messages).toMatchObject([{ outcome: 'delivered', injected: ['delay'] }]);
    await broker.reset();
    expect(jest.getTimerCount()).toBe(0);
  } finally {
    jest.useRealTimers();
  }
});

test('a script ends by itself once the broker is stopped, with an event delayed and a client still there', async () => {
  const script = `
    const { Broker } = require('choreo-rehearsal');
    (async () => {
      const broker = await new Broker(process.env.REHEARSAL_TEST_BROKER, { timeout: 30000 }).start();
      const { port } = new URL(await broker.urlFor('bank'));
      const socket = require('node:net').connect(port, '127.0.0.1').on('error', () => {}).resume();
      await require('node:events').once(socket, 'connect');
      broker.on({}).delay(3600000);
      await broker.publish('ordered', 1);
      await broker.stop();
      console.log(broker.trace.messages[0].outcome);
    })();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', script], { timeout: 50_000 });
  expect(stdout).toBe('dropped\n');
});
