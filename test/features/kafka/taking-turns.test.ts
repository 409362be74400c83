import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import { PATIENTLY } from '../../support/test-broker';

let kafka: Broker;
const runs: Broker[] = [];

/** An embedded broker stands for the user's own. */
beforeEach(async () => (kafka = await new Broker({ protocol: 'kafka' }).start()));
afterEach(async () => {
  for (const run of runs.splice(0)) await run.stop();
  await kafka.stop();
});

function start(options: BrokerOptions = {}, url = kafka.url): Promise<Broker> {
  const run = new Broker(url, { ...PATIENTLY, ...options });
  runs.push(run);
  return run.start();
}

/** Another address for the broker, whose connections can be broken. */
async function startRelay() {
  const sockets = new Set<Socket>();
  const server = createServer((near) => {
    const far = connect(Number(new URL(kafka.url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const hangUp = (): void => sockets.forEach((socket) => socket.destroy());
  const close = (): void => (server.close(), hangUp());
  return {
    url: `kafka://127.0.0.1:${port}`,
    server,
    hangUp,
    close,
    reopen: () => listen(port),
    [Symbol.dispose]: close,
  };
}

test('runs get their turns in the order in which they came, and one that gives up holds nobody back', async () => {
  const tickets = async (count: number): Promise<void> => {
    const keys = () => new Set(kafka.trace.filter({ url: 'rehearsal.turns' }).messages.map(({ key }) => key));
    while (keys().size < count) await new Promise((resolve) => setTimeout(resolve, 5));
  };
  const first = await start();
  await expect(start({ turnTimeout: 50 })).rejects.toThrow('was in use by another run for 50 ms');
  const order: string[] = [];
  const waiting = [];
  for (const name of ['second', 'third']) {
    waiting.push(start().then((run) => (order.push(name), run.stop())));
    await tickets(2 + waiting.length);
  }
  order.push('first');
  await first.stop();
  await Promise.all(waiting);

  expect(order).toEqual(['first', 'second', 'third']);
});

test('a run with isolate: false waits for nobody, and removes nothing', async () => {
  await start();
  for (const offset of [0, 1]) {
    const run = await start({ isolate: false });
    expect(await run.publish('orders', 'kept')).toMatchObject({ offset });
    await run.stop();
  }
});

test('connections that the broker closes are opened again', async () => {
  using relay = await startRelay();
  const run = await start({ isolate: false }, relay.url);
  await run.publish('orders', 'early');
  relay.hangUp();
  await once(relay.server, 'connection');

  expect(await run.publish('orders', 'late')).toMatchObject({ offset: 1 });
});

test('the loss of the broker fails the waits, and a reset takes a turn at the one that replaces it', async () => {
  using relay = await startRelay();
  const run = await start({}, relay.url);
  await run.publish('orders', 'early');
  const waiting = run.trace.waitFor({ url: 'nothing' }, PATIENTLY).catch((error: Error) => error.message);
  relay.close();
  await kafka.stop();
  expect(await waiting).toContain(`The broker at ${relay.url} went away`);

  await kafka.start();
  await relay.reopen();
  await run.reset();

  expect(await run.publish('orders', 'late')).toMatchObject({ offset: 0 });
  await run.stop();
  expect(await (await start()).publish('orders', 'next')).toMatchObject({ offset: 0 });
});
