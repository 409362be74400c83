import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectAmqp } from 'amqplib';
import { connect as connectMqtt } from 'mqtt';
import { Choreography, Role, Service } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import { connect2, intercepting, listen, RawPeer, replyOf, serve } from '../transport/wire';

const KAFKA = '\0\0\0\x11\0\x12\0\x03\0\0\0\x01\0\x07kafkajs';
const POSTGRES = '\0\0\0\x08\x04\xd2\x16\x2f';
const answering = (): Promise<string> => serve((_, response) => response.end('ok'));
const sending = (bytes: string) => (url: string) => RawPeer.to(url).send(bytes).ended;

test.each<[string, (url: string) => Promise<unknown>]>([
  ['AMQP 0-9-1', (url) => connectAmqp(url.replace('http', 'amqp'))],
  ['AMQP 1.0', sending('AMQP\x03\x01\0\0')],
  [
    'MQTT',
    (url) => {
      const client = connectMqtt(url.replace('http', 'mqtt'), { reconnectPeriod: 0 });
      return new Promise<void>((resolve) => client.on('error', () => client.end(true)).on('close', resolve));
    },
  ],
  ['TLS', (url) => fetch(url.replace('http', 'https'))],
  ['PostgreSQL', sending(POSTGRES)],
  ['PostgreSQL', sending('\0\0\0\x12\0\x03\0\0user\0ana\0\0')],
  ['Redis', sending('*1\r\n$4\r\nPING\r\n')],
  ['Redis', sending('PING\r\n')],
  ['Kafka', sending(KAFKA)],
  ['MongoDB', sending('\x3a\x01\0\0\x01\0\0\0\0\0\0\0\xd4\x07\0\0\0\0\0\0admin.$cmd\0')],
  ['an unknown protocol', sending('\x01\x02 HELLO')],
  [
    'websocket over HTTP/2',
    async (url) => {
      const session = connect2(url);
      await once(session, 'remoteSettings');
      return replyOf(session.request({ ':method': 'CONNECT', ':protocol': 'websocket', ':path': '/' }).end());
    },
  ],
  ['CONNECT', sending('CONNECT shop:443 HTTP/1.1\r\n\r\n')],
])('%s is named in the trace, and fails verify()', async (name, speak) => {
  const interceptor = await intercepting(await answering());

  await speak(interceptor.url).catch(() => undefined);

  expect(interceptor.trace.messages).toMatchObject([
    { outcome: 'rejected', note: expect.stringContaining(name) },
  ]);
  expect(() => interceptor.verify()).toThrow(name);
  expect(await (await fetch(interceptor.url)).text()).toBe('ok');
  interceptor.reset();
  interceptor.verify();
});

test('so it is on a port with TLS', async () => {
  const interceptor = await intercepting(await answering(), { tls: issue('server') });

  await sending(POSTGRES)(interceptor.url);

  expect(() => interceptor.verify()).toThrow('PostgreSQL');
});

test("a broker's client is told where to go", async () => {
  const interceptor = await intercepting(await answering());

  await sending(KAFKA)(interceptor.url);

  expect(() => interceptor.verify()).toThrow('Give it the address of a Broker.');
});

test('HTTP that is merely wrong gets 400, and is no problem', async () => {
  const interceptor = await intercepting(await answering());

  expect(await RawPeer.to(interceptor.url).send('GET / HTTP/1.1\r\nA b: c\r\n\r\n').until('\r\n')).toMatch(
    / 400 /,
  );
  interceptor.verify();
});

test('an upgrade to an unknown protocol is refused once the service agrees to it', async () => {
  const upgrade = 'Connection: Upgrade\r\nUpgrade: SPDY/3.1\r\n\r\n';
  const agreeing = net.createServer((socket) =>
    socket.once('data', () => socket.write(`HTTP/1.1 101 OK\r\n${upgrade}`)),
  );
  const interceptor = await intercepting(await listen(agreeing));

  const reply = await RawPeer.to(interceptor.url)
    .send(`GET / HTTP/1.1\r\nHost: a\r\n${upgrade}`)
    .until('here.');

  expect(reply).toMatch(/^HTTP\/1.1 501/);
  expect(interceptor).toHaveMessage({ status: 101, outcome: 'rejected' });
  expect(() => interceptor.verify()).toThrow('SPDY/3.1');
});

test('a service that speaks first is recognised by its greeting, and its silent caller let go', async () => {
  const greeting = Buffer.from('\x4a\0\0\0\x0a8.0.36\0', 'latin1');
  const interceptor = await intercepting(await listen(net.createServer((socket) => socket.write(greeting))));

  await RawPeer.to(interceptor.url).ended;

  expect(() => interceptor.verify()).toThrow('MySQL');
});

test('a caller that is merely slow to begin is served', async () => {
  const interceptor = await intercepting(await answering());
  const caller = RawPeer.to(interceptor.url);
  await sleep(400);

  await caller.send('GET / HTTP/1.1\r\nHost: a\r\n\r\n').until('ok');

  expect(interceptor.trace.length).toBe(2);
  interceptor.verify();
});

test("on a choreography's edge it fails the run, even if the service spoke it while it started", async () => {
  const shop = new Service({
    name: 'shop',
    env: { DB: '${db.origin}' },
    start: async ({ DB, PORT }) => {
      await sending(POSTGRES)(DB!);
      const server = net.createServer().listen(Number(PORT), '127.0.0.1');
      return () => void server.close();
    },
  });
  await using run = await new Choreography({
    roles: [new Role('shop'), new Role('db')],
    services: [shop],
  }).enact();
  await run.reset();

  await expect(async () => run.verify()).rejects.toThrow(/interceptor for db .*PostgreSQL/);
});
