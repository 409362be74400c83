import { Broker, UsageError } from 'choreo-rehearsal';
import { DescribeCluster } from '../../../../packages/actors/brokers/src/kafka/wire/apis/describe-cluster';
import { FindCoordinator, Metadata, Produce, useScripts } from './scripted-cluster';

const { cluster, broker: startBroker, call, tapped } = useScripts();

describe('the protocol', () => {
  test.each([
    [
      () => new Broker('mqtt://127.0.0.1', { protocol: 'kafka' }),
      'disagrees with the URL "mqtt://127.0.0.1"',
    ],
    [() => new Broker({ protocol: 'kafak' as 'kafka' }), 'Did you mean "kafka"'],
    [() => new Broker({ protocol: 'amqp' as 'kafka' }), 'There is no embedded AMQP broker'],
    [() => new Broker('kafka://127.0.0.1:1,127.0.0.1:x'), "A broker's URL starts with"],
    [() => new Broker('kafka://127.0.0.1,'), "A broker's URL starts with"],
  ])('a mistake is refused (%#)', (make, complaint) => {
    expect(make).toThrow(UsageError);
    expect(make).toThrow(complaint);
  });

  test('a refused list of hosts is quoted without its password', () => {
    expect(() => new Broker('kafka://me:hunter2-secret@127.0.0.1:1,127.0.0.1:x')).not.toThrow('hunter2');
  });
});

describe('one broker', () => {
  test('is at the address that the service was given, whatever it advertises', async () => {
    const { kafka, broker, url, shop } = await tapped();
    const lost = await cluster(1);
    lost.stop();
    kafka.nodes = lost.nodes;
    kafka.on(FindCoordinator, kafka.nodes[0]!);
    const given = { nodeId: 1, host: '127.0.0.1', port: Number(new URL(url).port) };

    expect(url).toMatch(/^kafka:\/\/127\.0\.0\.1:\d+$/);
    expect(await shop.ask(FindCoordinator, {}, 0)).toMatchObject(given);
    expect((await shop.ask(Metadata)).brokers).toMatchObject([given]);
    expect(await call(given).whoAnswers()).toBe(1);
    broker.verify();
  });
});

describe('several brokers', () => {
  test('each service has a port of its own for each', async () => {
    const { kafka, broker, shop } = await tapped(3);
    const { brokers: forShop } = await shop.ask(Metadata);
    const { brokers: forBank } = await call(await broker.urlFor('bank')).ask(Metadata, {}, 0);

    expect(new Set([...forShop, ...forBank, ...kafka.nodes].map(({ port }) => port)).size).toBe(9);
    expect(await Promise.all([...forShop, ...forBank].map((one) => call(one).whoAnswers()))).toEqual([
      1, 2, 3, 1, 2, 3,
    ]);
    expect((await shop.ask(Metadata)).brokers).toEqual(forShop);
  });

  test('every response that names one names our port, also before any metadata', async () => {
    const { kafka, shop } = await tapped(2, { advertisedHost: 'localhost' });
    const second = kafka.nodes[1]!;
    const endpoints = (host: string, port: number): Buffer =>
      Buffer.concat([
        Buffer.of(2, 0, 0, 0, 2, host.length + 1),
        Buffer.from(host),
        Buffer.of(0, 0, port >> 8, port, 0, 0),
      ]);
    const nobody = { nodeId: -1, host: '', port: -1, errorCode: 15 };
    kafka.on(FindCoordinator, { ...second, coordinators: [second, nobody] });
    kafka.on(DescribeCluster, { brokers: [second] });
    kafka.on(Produce, { tags: new Map([[0, endpoints(second.host, second.port)]]) });

    const { nodeId, host, port } = await shop.ask(FindCoordinator, {}, 3);
    const ours = { nodeId, host, port };

    expect(ours).toMatchObject({ nodeId: 2, host: 'localhost' });
    expect(port).not.toBe(second.port);
    expect(await call(ours).whoAnswers()).toBe(2);
    expect((await shop.ask(FindCoordinator)).coordinators).toMatchObject([ours, nobody]);
    expect((await shop.ask(DescribeCluster)).brokers).toMatchObject([ours]);
    expect((await shop.ask(Produce, { acks: 1 })).tags?.get(0)).toEqual(endpoints(host, port));
  });

  test('a port follows its broker to a new address', async () => {
    const { kafka, shop } = await tapped(3);
    const before = (await shop.ask(Metadata)).brokers[1]!;
    kafka.nodes = [kafka.nodes[0]!, { ...kafka.nodes[2]!, nodeId: 2 }];

    expect((await shop.ask(Metadata)).brokers[1]).toEqual(before);
    expect(await call(before).whoAnswers()).toBe(3);
  });

  test('cut, restore and stop cover all the ports', async () => {
    const { broker, shop } = await tapped(2);
    const second = (await shop.ask(Metadata)).brokers[1]!;
    const connection = call(second);
    await connection.whoAnswers();

    broker.cut('shop', { reconnect: false });
    await Promise.all([shop.closed, connection.closed]);
    await expect(call(second).whoAnswers()).rejects.toThrow('closed');
    broker.restore('shop');
    expect(await call(second).whoAnswers()).toBe(2);
    await broker.stop();
    await expect(call(second).whoAnswers()).rejects.toThrow('closed');
  });

  test('an advertised address that cannot be reached fails the waits and verify()', async () => {
    const { kafka, broker, shop } = await tapped(2);
    kafka.stopNode(2);
    const waiting = broker.trace
      .waitFor({ from: 'shop' }, { timeout: 30_000 })
      .catch((error: Error) => error.message);

    await call((await shop.ask(Metadata)).brokers[1]!).closed;

    const complaint = `advertises its node 2 at ${kafka.hostOf(2)}, which cannot be reached from here (ECONNREFUSED). In "advertised.listeners"`;
    expect(await waiting).toContain(complaint);
    expect(() => broker.verify()).toThrow(complaint);
  });

  test('one that goes down later is no mistake', async () => {
    const { kafka, broker, shop } = await tapped(2);
    const second = (await shop.ask(Metadata)).brokers[1]!;
    await call(second).whoAnswers();
    kafka.stopNode(2);

    await call(second).closed;

    expect(await shop.whoAnswers()).toBe(1);
    broker.verify();
  });
});

describe('several hosts in the URL', () => {
  test('the first that answers is taken, at the start and later', async () => {
    const kafka = await cluster(3);
    kafka.stopNode(1);
    const broker = await startBroker(`kafka://${[1, 2, 3].map((id) => kafka.hostOf(id)).join(', ')}`);
    const url = await broker.urlFor('shop');

    expect(await call(url).whoAnswers()).toBe(2);
    kafka.stopNode(2);
    expect(await call(url).whoAnswers()).toBe(3);
  });

  test('if none answers, the error names them all, and not the password', async () => {
    const kafka = await cluster(2);
    const hosts = `${kafka.hostOf(1)},${kafka.hostOf(2)}`;
    kafka.stop();

    const starting = startBroker(`kafka://me:hunter2-secret@${hosts}`);

    await expect(starting).rejects.toThrow(`@${hosts} refused the connection`);
    await expect(starting).rejects.not.toThrow('hunter2');
  });
});
