import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { KafkaContext } from '../../../../packages/actors/brokers/src/kafka/kafka-context';
import { follow, type Follower, type Plan } from '../../../../packages/actors/brokers/src/kafka/tap/follower';
import { KafkaTap } from '../../../../packages/actors/brokers/src/kafka/tap/kafka-tap';
import { Offer } from '../../../../packages/actors/brokers/src/kafka/tap/offer';
import type { RequestOf, ResponseOf } from '../../../../packages/actors/brokers/src/kafka/wire/api';
import type { KnownAs } from '../../../../packages/actors/brokers/src/taps/tap-server';
import { TapServers } from '../../../../packages/actors/brokers/src/taps/tap-servers';
import { Upstreams } from '../../../../packages/actors/brokers/src/taps/upstreams';
import { Directions } from '../../../../packages/actors/brokers/src/kafka/tap/directions';
import { bareRequest, frames, Metadata, useScripts, WHO_ARE_YOU } from './scripted-cluster';

// No follower of ours throws or stalls on demand, so these tests give a tap followers of their own.

const { cluster, call, afterwards } = useScripts();
const METADATA = bareRequest(Metadata.key, 0, Buffer.alloc(4));

type MetadataPlan = Plan<RequestOf<typeof Metadata>, ResponseOf<typeof Metadata>>;

const planning = (plan: MetadataPlan): Follower => follow(Metadata, { plan: () => plan });

function fail(): never {
  throw new Error('A follower has failed.');
}

async function until(isDone: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 30_000; !isDone(); await nextTurn())
    expect(Date.now()).toBeLessThan(deadline);
}

async function tapWith(
  followers: Follower[],
  { timeout = 30_000, knownAs }: { timeout?: number; knownAs?: KnownAs } = {},
) {
  const kafka = await cluster(2);
  const problems: string[] = [];
  const holdUps: Promise<unknown>[] = [];
  const host = { holdUp: (work: Promise<unknown>) => void holdUps.push(work) };
  const settings = {
    timeout,
    maxBodyBytes: 1000,
    dial: (url: URL) => connect(Number(url.port), url.hostname),
  };
  const offer = new Offer(followers);
  const taps = new TapServers({
    ...{
      upstreams: new Upstreams(new URL(`kafka://${kafka.hostOf(1)}`), settings),
      listen: {},
      serverTls: undefined,
    },
    tap: (link, party) => new KafkaTap(link, party, offer, { host, settings } as unknown as KafkaContext),
    closed: () => {},
    failed: (_party, error) => problems.push((error as Error).message),
  });
  afterwards(() => taps.close());
  const shop = call(await taps.urlFor({ role: 'shop', service: 'shop' }, { knownAs }));
  return { kafka, problems, shop, settled: () => Promise.all(holdUps) };
}

test.each<[string, Follower]>([
  ['plan', follow(Metadata, { plan: fail })],
  ['onResponse', planning({ onResponse: fail })],
  ['the promise of onResponse', planning({ onResponse: () => nextTurn().then(fail) })],
])(
  'an exception in %s closes the connection, and the other followers hear of the loss',
  async (_where, faulty) => {
    const steps = { onResponse: jest.fn(), onLost: jest.fn() };
    const { problems, shop, settled } = await tapWith([planning(steps), faulty]);

    await expect(shop.send(METADATA)).rejects.toThrow('closed');

    await settled();
    expect(problems).toEqual(['A follower has failed.']);
    expect([steps.onResponse.mock.calls.length, steps.onLost.mock.calls.length]).toEqual([0, 1]);
  },
);

test.each<[string, () => Promise<unknown>]>([
  ['throws', fail],
  ['rejects', () => nextTurn().then(fail)],
])('a vet that %s closes the connection, and holds nothing up', async (_how, vet) => {
  const { problems, shop, settled } = await tapWith([follow(Metadata, { vet })]);

  await expect(shop.send(METADATA)).rejects.toThrow('closed');

  await settled();
  expect(problems).toEqual(['A follower has failed.']);
});

test('an exception in onLost or onClose is reported, and keeps no other from hearing', async () => {
  const onLost = jest.fn();
  const closing = follow(Metadata, {
    plan: ({ connection }) => [fail, onLost].forEach((one) => connection.onClose(one)),
  });
  const { kafka, problems, shop } = await tapWith([
    planning({ onLost: fail }),
    planning({ onLost }),
    closing,
  ]);
  kafka.script = (_frame, socket) => socket.destroy().destroyed;

  await expect(shop.send(METADATA)).rejects.toThrow('closed');

  expect(problems).toHaveLength(2);
  expect(onLost).toHaveBeenCalledTimes(2);
});

test("a follower's own answer comes in its turn, and earlier followers see it", async () => {
  const onResponse = jest.fn();
  const { shop } = await tapWith([planning({ onResponse }), planning({ answer: { clusterId: 'ours' } })]);

  const first = shop.send(bareRequest(WHO_ARE_YOU, 0));
  shop.socket.write(bareRequest(Metadata.key, 2, Buffer.alloc(4)));

  expect(await first).toHaveLength(9);
  expect(String(await shop.next())).toContain('ours');
  expect(onResponse.mock.calls).toMatchObject([[{ clusterId: 'ours' }]]);
});

test('while a response waits, later ones are read, but only so many requests are taken', async () => {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  let count = 0;
  const { shop } = await tapWith([planning({ onResponse: () => (count++ === 0 ? held : undefined) })]);
  const ids = Array.from({ length: 2000 }, (_, id) => id);
  const head = { key: Metadata.key, version: 1, clientId: null };

  shop.socket.write(
    Buffer.concat(ids.map((correlationId) => frames.writeRequest(Metadata, { ...head, correlationId }, {}))),
  );
  await until(() => count >= 32);
  await call({ port: shop.socket.remotePort! }).whoAnswers();

  expect(count).toBe(32);
  release();
  const answered: number[] = [];
  while (answered.length < ids.length) answered.push(frames.correlationIdOf(await shop.next()));
  expect(answered).toEqual(ids);
});

describe('when the service goes before its response comes', () => {
  async function leave(timeout: number) {
    const [lasting, other] = [0, 1].map(() => ({ onResponse: jest.fn(), onLost: jest.fn() }));
    const tap = await tapWith([planning({ ...lasting, outlivesService: true }), planning({ ...other })], {
      timeout,
    });
    let answer = (): unknown => undefined;
    tap.kafka.script = (frame, socket) => {
      answer = () => socket.write(frames.writeResponse(Metadata, frames.readHead(frame), {}));
      tap.shop.socket.destroy();
      return true;
    };
    tap.shop.socket.write(METADATA);
    await until(() => other!.onLost.mock.calls.length);
    const calls = (): number[] =>
      [lasting!, other!]
        .flatMap(({ onResponse, onLost }) => [onResponse, onLost])
        .map(({ mock }) => mock.calls.length);
    return { ...tap, answer, calls };
  }

  test('a plan that outlives it still gets the response', async () => {
    const { answer, settled, calls } = await leave(30_000);

    answer();

    await settled();
    expect(calls()).toEqual([1, 0, 0, 1]);
  });

  test('but not for longer than the timeout', async () => {
    const { settled, calls } = await leave(20);

    await settled();
    expect(calls()).toEqual([0, 1, 0, 1]);
  });
});

test('a party behind a relay is told the host that leads to each port', async () => {
  const ports: number[] = [];
  const knownAs = (port: number): Promise<string> => Promise.resolve(ports.push(port)).then(() => 'relay');
  const { shop } = await tapWith(new Directions({ ask: fail }).followers, { knownAs });

  const { brokers } = await shop.ask(Metadata);

  expect(ports).toHaveLength(2);
  expect(brokers).toMatchObject(ports.map((port) => ({ host: 'relay', port })));
});
