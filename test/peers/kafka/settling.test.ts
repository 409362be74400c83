import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Broker } from 'choreo-rehearsal';
import { until } from './clients/clients';
import { KAFKA, unique } from './setup/cluster';
import { FIXTURES, installed, java } from './setup/installation';

const COMMANDS = {
  java: () => java('Answerer'),
  librdkafka: () => [installed('python/bin/python'), path.join(FIXTURES, 'answerer.py')],
};

const WAYS = [
  ['classic', 'automatic'],
  ['classic', 'manual'],
  ['cooperative', 'transactional'],
  ['consumer', 'automatic'],
  ['consumer', 'manual'],
  ['none', 'manual'],
] as const;

const PATIENT = { timeout: 20_000 };

describe.each(['java', 'librdkafka'] as const)('%s', (library) => {
  let services: ChildProcess;
  let ended: Promise<unknown>;

  beforeAll(() => {
    const [command = '', ...rest] = COMMANDS[library]();
    services = spawn(command, rest, { stdio: ['pipe', 'ignore', 'ignore'] });
    ended = once(services, 'exit');
  });

  afterAll(async () => {
    services.stdin?.end();
    await ended;
  });

  const start = () => new Broker(KAFKA.url, { isolate: false, timeout: 20_000 }).start();

  async function subscribe(broker: Broker, protocol: string, commits: string): Promise<string> {
    const topic = unique(`${protocol}-${commits}`);
    for (const name of [topic, `${topic}.answers`]) await broker.publish(name, 'before');
    await broker.reset();
    const { host } = new URL(await broker.urlFor('billing'));
    services.stdin?.write(`${host} ${topic} ${protocol} ${commits}\n`);
    await until(
      () => broker.board.adapter.subscriptions().includes(topic),
      () => `${topic} has no consumer`,
    );
    return topic;
  }

  async function converse(protocol: string, commits: string): Promise<void> {
    await using broker = await start();
    const topic = await subscribe(broker, protocol, commits);
    await broker.publish(topic, 'ignored');
    await broker.trace.settled(PATIENT);

    for (const value of ['first', 'second', 'third']) {
      const event = await broker.publish(topic, value);
      await broker.trace.settled(PATIENT);

      expect(broker.trace.messages.slice(-2)).toMatchObject([
        { url: topic, raw: Buffer.from(value), deliveries: [{ to: 'billing', group: topic }] },
        { url: `${topic}.answers`, raw: Buffer.from(value), from: 'billing' },
      ]);
      if (commits !== 'automatic') expect([topic, event.outcome]).toEqual([topic, 'acknowledged']);
    }
  }

  test('settled() waits for each slow answer of a service that has only just subscribed, and left its first record unanswered', async () => {
    const results = await Promise.allSettled(WAYS.map(([protocol, commits]) => converse(protocol, commits)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }, 60_000);

  test('the delivery fails if the service dies while it handles the record', async () => {
    await using broker = await start();
    const topic = await subscribe(broker, 'classic', 'automatic');
    await broker.publish(topic, 'first');
    await broker.trace.settled(PATIENT);
    const event = await broker.publish(topic, 'fatal');
    await ended;
    await broker.trace.settled(PATIENT);

    expect(event.outcome).toBe('failed');
  }, 60_000);
});
