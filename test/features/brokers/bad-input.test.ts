import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Broker, ConnectionError, TimeoutError } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';
import { PATIENTLY, TEST_BROKER_URL } from '../../support/test-broker';
import { useBroker } from './use-broker';

const stage = useBroker();

interface Server {
  readonly host: string;
  readonly sockets: Socket[];
  close(): Promise<void>;
}

async function listen(accept: (socket: Socket) => void): Promise<Server> {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    accept(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): Promise<void> => {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(() => resolve()));
  };
  stage.afterwards(close);
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, sockets, close };
}

describe.each(['mqtt', 'amqp'])('starting on an %s broker', (scheme) => {
  test('that is down names it, without its password', async () => {
    const server = await listen(() => {});
    await server.close();
    const starting = new Broker(`${scheme}://me:hunter2@${server.host}`, PATIENTLY).start();
    await expect(starting).rejects.toThrow(ConnectionError);
    await expect(starting).rejects.toThrow(
      `${server.host} refused the connection: nothing is listening there.`,
    );
    await expect(starting).rejects.not.toThrow('hunter2');
  });

  test('that never answers gives up', async () => {
    const { host } = await listen((socket) => socket.resume());
    const starting = new Broker(`${scheme}://${host}`, { timeout: 100 }).start();
    await expect(starting).rejects.toThrow(TimeoutError);
    await expect(starting).rejects.toThrow('did not answer within 100 ms');
  });

  test('that is a web server says what to check', async () => {
    const { host } = await listen((socket) =>
      socket.once('data', () => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n')),
    );
    await expect(new Broker(`${scheme}://${host}`, PATIENTLY).start()).rejects.toThrow(
      "Check the URL's scheme, port and credentials.",
    );
  });
});

describe('a broker that fails during a test', () => {
  let relay: Server;
  let address: string;
  let state: 'up' | 'down' | 'frozen';

  /** Through a relay, to fail without harm to the tests that share the real one. */
  async function startBehindRelay(timeout: number): Promise<Broker> {
    const real = new URL(TEST_BROKER_URL ?? stage.broker.url);
    state = 'up';
    relay = await listen((socket) => {
      if (state === 'down') return void socket.destroy();
      const upstream = connect(Number(real.port), real.hostname).on('error', () => {});
      socket
        .on('data', (chunk) => state === 'up' && upstream.write(chunk))
        .on('close', () => upstream.destroy());
      upstream.pipe(socket);
    });
    // On a real broker, the stage's own has the turn.
    if (TEST_BROKER_URL) await stage.broker.stop();
    address = `${relay.host}${real.pathname}`;
    return new Broker(`${real.protocol}//${address}`, { timeout }).start();
  }

  function goAway(): void {
    state = 'down';
    for (const socket of relay.sockets) socket.destroy();
  }

  test('ends every wait with the cause, keeps the trace, and is taken up again by reset()', async () => {
    await using broker = await startBehindRelay(PATIENTLY.timeout);
    await using bank = await Peer.connect(await broker.urlFor('bank'), 'bank', 'ordered');
    await broker.publish('ordered', 1);
    await broker.trace.settled(PATIENTLY);
    const waiting = broker.trace.waitFor({ operation: 'paid' }, PATIENTLY);
    goAway();

    const cause = `${address} went away`;
    await expect(waiting).rejects.toThrow(cause);
    await bank.closed;
    await expect(broker.publish('ordered', 2)).rejects.toThrow(cause);
    await expect(broker.trace.settled(PATIENTLY)).rejects.toThrow(cause);
    await expect(broker.reset()).rejects.toThrow(ConnectionError);
    expect(() => broker.verify()).toThrow(cause);
    expect(broker.trace.messages).toMatchObject([{ to: 'bank', outcome: 'acknowledged' }]);

    state = 'up';
    await broker.reset();
    await using again = await Peer.connect(await broker.urlFor('bank'), 'bank', 'ordered');
    await broker.publish('ordered', 3);
    await broker.trace.settled(PATIENTLY);
    expect(again.texts).toEqual(['3']);
    broker.verify();
  });

  test('fails the publish that it had not yet taken', async () => {
    await using broker = await startBehindRelay(PATIENTLY.timeout);
    state = 'frozen';
    const publishing = broker.publish('ordered', 1);
    await broker.trace.waitFor({ operation: 'ordered' }, PATIENTLY);
    goAway();
    await expect(publishing).rejects.toThrow('went away');
    expect(broker.trace.messages).toMatchObject([{ outcome: 'failed' }]);
  });
});

test.each<[string, () => unknown]>([
  ['amqp://, amqps://, kafka:// or kafkas://', () => new Broker('nats://localhost:4222')],
  ['Did you mean "schemas"', () => new Broker({ schema: {} } as object)],
  ['The schema for "paid" cannot be used', () => new Broker({ schemas: { paid: { type: 'numbr' } } })],
  ['Call `await broker.start()` first', () => new Broker().url],
  ['urlFor() has given no address to "bank"', () => stage.broker.cut('bank')],
  ['"fail" is not a fault for events', () => stage.broker.on({}).fail()],
  ['misrouted before it has receivers', () => stage.broker.on({ to: 'bank' }).misroute('other')],
])('a mistake is explained: %s', (explanation, mistake) => {
  expect(mistake).toThrow(explanation);
});
