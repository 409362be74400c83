import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { MockResponse, Service, type RSMock, type Run } from 'choreo-rehearsal';
import { WebSocket, WebSocketServer } from 'ws';
import { dial, NODE_CALLER, shopWith, useBystander, useServer } from './system';

const LARGE = Buffer.alloc(3_000_000, 'abcdefg');
const digest = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

/** Tells what it was sent. */
const server = http.createServer((request, response) => {
  if (request.url === '/large') return void response.end(LARGE);
  if (request.url === '/events')
    return void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n');
  void buffer(request).then((body) => {
    const { url, rawHeaders, rawTrailers } = request;
    response.end(JSON.stringify({ url, rawHeaders, rawTrailers, body: digest(body) }));
  });
});
new WebSocketServer({ server }).on('connection', (socket) =>
  socket.on('message', (data) => socket.send(data)),
);
const mirror = useServer(server);
const bystander = useBystander();
const proxied: string[] = [];
const usersProxy = useServer(
  http
    .createServer(({ url, headers }, response) => {
      proxied.push(`${url} ${headers['proxy-authorization']}`);
      response.end('by proxy');
    })
    .on('connect', ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\ntunnel to ${url}`)),
);
let run: Run;
let gateway: number;

beforeAll(async () => {
  const proxy = `http://me:p%40ss@127.0.0.1:${usersProxy.port}`;
  run = await shopWith(
    { command: NODE_CALLER, env: { http_proxy: proxy, https_proxy: proxy } },
    { mirror: 'mirror.test:18080', web: 'web.test', pay: 'https://pay.test' },
    {
      services: [new Service({ name: 'mirror', endpoint: `http://127.0.0.1:${mirror.port}` })],
      network: { allow: ['Outside.test', 'narrow.test:81'] },
    },
  ).enact();
  gateway = Number(new URL(await dial(run, 'env', 'env:HTTP_PROXY')).port);
});
beforeEach(() => run.reset());
afterAll(() => run.stop());

function exchange(bytes: string | Buffer, port = gateway): Promise<string> {
  return text(net.connect(port, '127.0.0.1').end(bytes));
}

async function request(url: string, agent?: http.Agent, body?: Buffer): Promise<http.IncomingMessage> {
  const options = { host: '127.0.0.1', port: gateway, path: url, headers: { host: new URL(url).host } };
  const sent = http.request({ ...options, agent: agent ?? false, method: body ? 'POST' : 'GET' }).end(body);
  return ((await once(sent, 'response')) as [http.IncomingMessage])[0];
}

test('a service sees a request as it would have directly', async () => {
  const lines =
    'hOsT: mirror.test:18080\r\nX-Twice: 1\r\nx-twice: 2\r\nConnection: close\r\nTransfer-Encoding: chunked';
  const rest = `HTTP/1.1\r\n${lines}\r\n\r\n5;note=1\r\n\r\n0\r\n\r\n0\r\nX-Sum: 9\r\n\r\n`;
  const bodyOf = (reply: string): unknown => JSON.parse(/\{.*\}/.exec(reply)?.[0] ?? '');
  const direct = bodyOf(await exchange(`POST //a/../b%2f?c=%20 ${rest}`, mirror.port));

  const withHop = rest.replace('\r\n', '\r\nProxy-Connection: keep-alive\r\n');
  expect(bodyOf(await exchange(`POST http://mirror.test:18080//a/../b%2f?c=%20 ${withHop}`))).toEqual(direct);
  expect(direct).toMatchObject({ rawTrailers: ['X-Sum', '9'] });
});

test('the requests on one connection each go to their own host', async () => {
  run.mock<RSMock>('web').returnFor('GET /', new MockResponse().replyWith('web'));
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const sockets = new Set<net.Socket>();
  const ask = async (url: string, body?: Buffer): Promise<Buffer> => {
    const reply = await request(url, agent, body);
    sockets.add(reply.socket);
    return buffer(reply);
  };
  for (let round = 0; round < 2; round++) {
    expect(String(await ask('http://mirror.test:18080/', LARGE))).toContain(digest(LARGE));
    expect(String(await ask('http://web.test'))).toBe('web');
    expect(digest(await ask('http://mirror.test:18080/large'))).toBe(digest(LARGE));
    expect(String(await ask(`http://localhost:${bystander.port}/`))).toBe('bystander');
  }
  agent.destroy();

  expect(sockets.size).toBe(1);
  expect(run.trace.filter({ from: 'shop', kind: 'request' }).length).toBe(6);
});

test('an event comes while its stream is open', async () => {
  const reply = await request('http://mirror.test:18080/events');

  expect(String(await once(reply, 'data'))).toBe('data: first\n\n');
  reply.destroy();
});

test('a WebSocket is carried', async () => {
  const socket = new WebSocket('ws://mirror.test:18080/', {
    createConnection: () => net.connect(gateway, '127.0.0.1'),
    finishRequest: (opening) => Object.assign(opening, { path: 'http://mirror.test:18080/' }).end(),
  });
  await once(socket, 'open');
  socket.send('hello');

  expect(String((await once(socket, 'message'))[0])).toBe('hello');
  socket.terminate();
});

test('a dropped request breaks the connection, and gets no reply of the gateway', async () => {
  run.edge('shop', 'web').on({}).drop();

  await expect(request('http://web.test/')).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('TLS is spoken for a caller that leaves it to its proxy, as older axios does', async () => {
  run.mock<RSMock>('pay').returnFor('GET /', new MockResponse().replyWith('paid'));

  expect(await text(await request('https://pay.test/'))).toBe('paid');
});

test('SOCKS takes bytes that are sent before its answers', async () => {
  const opening = Buffer.from([
    5,
    1,
    0,
    5,
    1,
    0,
    3,
    11,
    ...Buffer.from('mirror.test'),
    18080 >> 8,
    18080 & 255,
  ]);

  expect(await exchange(Buffer.concat([opening, Buffer.from('GET /early HTTP/1.0\r\n\r\n')]))).toContain(
    '/early',
  );
});

test("an allowed host is reached by the user's own proxy, unrecorded", async () => {
  expect(await text(await request('http://outside.test:82/a'))).toBe('by proxy');
  expect(await exchange('CONNECT narrow.test:81 HTTP/1.1\r\n\r\n')).toContain('tunnel to narrow.test:81');

  expect(proxied).toEqual([`http://outside.test:82/a Basic ${btoa('me:p@ss')}`]);
  expect(run.trace.length).toBe(0);
  run.verify();
});

test('Node dials an allowed host itself', async () => {
  expect(await dial(run, 'pinned', `http://outside.test:${bystander.port}/`)).toBe('bystander');
  expect(await dial(run, 'pinned', `http://narrow.test:${bystander.port}/`)).toContain('was refused');

  expect(bystander.seen).toHaveLength(1);
  expect(() => run.verify()).toThrow(`allow: ['narrow.test:${bystander.port}']`);
});

test.each([
  'GET / HTTP/1.1\r\n\r\n',
  'CONNECT a b HTTP/1.1\r\n\r\n',
  'GET http://web.test:99999/ HTTP/1.1\r\n\r\n',
])('%j is answered as a bad request', async (bytes) => {
  expect(await exchange(bytes)).toMatch(/^HTTP\/1.1 400/);
});
