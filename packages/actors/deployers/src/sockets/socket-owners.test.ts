import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { freePort } from '../free-port';
import { LocalProcess } from '../process/local-process';
import { familiesOf, readCim } from '../process/process-table';
import { lsofSockets, readNetstat } from './listed-sockets';
import { SocketOwners } from './socket-owners';
import { plainHost } from './socket-table';

const stops: (() => unknown)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

async function node(source: string): Promise<number> {
  const child = new LocalProcess({
    name: 'It',
    command: [process.execPath, '-e', source],
    ready: { output: 'up' },
  });
  stops.push(() => child.kill());
  await child.start();
  return child.pid!;
}

/** In a session of its own, as far from its leader as a process gets. */
function inChild(source: string): string {
  const options = "{ stdio: 'inherit', detached: true }";
  return `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(source)}], ${options})`;
}

const TABLES = [
  ["this system's own way", undefined] as const,
  ...(process.env.WITH_LSOF ? [['lsof', lsofSockets] as const] : []),
];

describe.each(TABLES)('by %s', (_, table) => {
  test('a caller is known by its leader, and a stranger is not', async () => {
    const accepted: Promise<[string, Socket]>[] = [];
    const server = createServer((socket) => {
      stops.push(() => socket.destroy());
      accepted.push(
        once(
          socket.on('error', () => undefined),
          'data',
        ).then((name) => [String(name), socket]),
      );
    });
    stops.push(() => server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    const call = (name: string, host = '127.0.0.1'): string =>
      `require('net').connect(${port}, '${host}').on('error', () => {}).write('${name}', () => console.log('up'))`;
    connect(port, '127.0.0.1')
      .on('error', () => undefined)
      .write('test');
    const [plain, wrapped] = await Promise.all(
      [call('plain'), inChild(call('wrapped')), call('stranger')].map(node),
    );
    while (accepted.length < 4) await once(server, 'connection');

    const owners = new SocketOwners(() => [plain!, wrapped!], table);
    const callers = (await Promise.all(accepted)).map(async ([name, socket]) => [
      name,
      await owners.callerOf(socket),
    ]);

    expect(Object.fromEntries(await Promise.all(callers))).toStrictEqual({
      plain,
      wrapped,
      stranger: undefined,
      test: undefined,
    });
  });

  test("a listener is its own leader's, and not that of the test's process", async () => {
    const port = await freePort();
    const [listener, idle] = await Promise.all([
      node(inChild(`require('net').createServer().listen(${port}, '127.0.0.1', () => console.log('up'))`)),
      node("console.log('up'); setInterval(() => {}, 1000)"),
    ]);

    expect(await new SocketOwners(() => [listener], table).listenersOn(port)).toEqual(['127.0.0.1']);
    expect(await new SocketOwners(() => [idle, process.pid], table).listenersOn(port)).toEqual([]);
  });
});

test.each([
  ['::ffff:127.0.0.1', '127.0.0.1'],
  ['0000:0000:0000:0000:0000:ffff:7f00:0001', '127.0.0.1'],
  ['[::1]', '::1'],
  ['[fe80::1%12]', 'fe80::1'],
])('%s is %s', (written, plain) => {
  expect(plainHost(written)).toBe(plain);
});

test("Windows's netstat is read in any language", () => {
  const printed = [
    '  Proto  Lokale Adresse         Remoteadresse          Status           PID',
    '  TCP    0.0.0.0:8080           0.0.0.0:0              ABHÖREN         412',
    '  TCP    [::1]:50123            [::1]:20001            IN ATTESA       7',
    '  UDP    127.0.0.1:19000        *:*                                    9',
    '',
  ].join('\r\n');

  expect(readNetstat(printed)).toEqual([
    { pid: 412, host: '0.0.0.0', port: 8080, peerHost: '0.0.0.0', peerPort: 0 },
    { pid: 7, host: '[::1]', port: 50123, peerHost: '[::1]', peerPort: 20001 },
  ]);
});

test('on Windows, a process that is older than its "parent" is a stranger', () => {
  const all = readCim('40 4 5000\r\n44 40 5100\r\n48 44 5200\r\n12 40 900\r\n16 12 6000\r\n');

  expect([...familiesOf([40], all).keys()]).toEqual([40, 44, 48]);
});
