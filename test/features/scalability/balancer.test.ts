import { once } from 'node:events';
import http, { type IncomingMessage, type RequestOptions } from 'node:http';
import http2 from 'node:http2';
import type { AddressInfo, Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { LocalDeployer } from 'choreo-rehearsal';
import { WebSocketServer } from 'ws';
import { echoOf, openSocket, subscribe } from '../choreography/ticker';

const FILE_NAME = `attachment; filename="${Buffer.from('não.txt').toString('latin1')}"`;

let deployer: LocalDeployer;
afterEach(() => deployer.restore());

function balance(serverOf: (number: number) => Server): Promise<string> {
  deployer = new LocalDeployer({
    async startNode(_role, number) {
      const sockets: Socket[] = [];
      const server = serverOf(number).on('connection', (socket) => sockets.push(socket));
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return {
        url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
        stop() {
          server.close();
          for (const socket of sockets) socket.destroy();
        },
      };
    },
  });
  return deployer.scale('shop', 2);
}

function node(number: number): http.Server {
  return http.createServer({ maxHeaderSize: 100_000 }, async (request, response) => {
    if (request.url === '/events')
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    if (request.url === '/file')
      return response
        .writeHead(200, ['content-disposition', FILE_NAME, 'content-length', '1'])
        .end(Buffer.from('a'));
    response.setHeader('token', request.headers.token ?? '').write(`${number}${await text(request)}`);
    response.addTrailers({ digest: 'abc' });
    response.end();
  });
}

async function call(
  url: string,
  options: RequestOptions = {},
  body = '',
): Promise<[string, IncomingMessage]> {
  const [reply] = await once(http.request(url, { maxHeaderSize: 100_000, ...options }).end(body), 'response');
  return [await text(reply), reply];
}

async function nodesAnswering(url: string, options?: RequestOptions, body?: string): Promise<string[]> {
  const answers: string[] = [];
  for (let count = 0; count < 4; count++) answers.push((await call(url, options, body))[0]);
  return answers.sort();
}

test('large headers, bytes outside ASCII and trailers pass', async () => {
  const url = await balance(node);
  const token = 'x'.repeat(70_000);

  const [, reply] = await call(url, { headers: { token } });

  expect([reply.headers.token === token, reply.trailers]).toEqual([true, { digest: 'abc' }]);
  expect((await call(`${url}/file`))[1].headers['content-disposition']).toBe(FILE_NAME);
});

test('an idle event stream has its head at once, and keeps no request from its node', async () => {
  const url = await balance(node);

  const events = await subscribe(`${url}/events`);

  expect(await nodesAnswering(url)).toEqual(['1', '1', '2', '2']);
  events.destroy();
});

test('a WebSocket stays with one node, and is closed when that stops', async () => {
  const url = await balance((number) => {
    const server = node(number);
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket.on('message', () => socket.send(number)),
    );
    return server;
  });
  const [first, second] = [await openSocket(url), await openSocket(url)];
  expect([await echoOf(first, 'a'), await echoOf(second, 'a'), await echoOf(first, 'a')]).toEqual([
    '1',
    '2',
    '1',
  ]);

  await Promise.all([once(second, 'close'), deployer.scale('shop', 1)]);

  expect(await echoOf(first, 'a')).toBe('1');
  first.terminate();
});

test('requests that offer h2c are still shared out one by one', async () => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };

  const answers = await nodesAnswering(await balance(node), { agent, headers, method: 'POST' }, 'b');

  expect(answers).toEqual(['1b', '1b', '2b', '2b']);
  agent.destroy();
});

test('each HTTP/2 connection goes to one node', async () => {
  const url = await balance((number) =>
    http2.createServer((_request, response) => response.end(String(number))),
  );
  const answers: string[] = [];

  for (let count = 0; count < 2; count++) {
    const session = http2.connect(url);
    answers.push((await text(session.request())) + (await text(session.request())));
    session.close();
  }

  expect(answers).toEqual(['11', '22']);
});
