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

test.each([100, 102, 103])(
  'an interim %i that nobody asked for passes, and so does the reply',
  async (status) => {
    const url = await balance(() =>
      http.createServer((_request, response) => {
        response.socket.write(`HTTP/1.1 ${status} Wait\r\nLink: </a.css>\r\n\r\n`);
        response.end('done');
      }),
    );
    const interim = [];

    const request = http
      .get(url)
      .on('information', (head) => interim.push([head.statusCode, head.rawHeaders]));
    const [reply] = await once(request, 'response');

    expect([interim, await text(reply)]).toEqual([[[status, ['Link', '</a.css>']]], 'done']);
  },
);

test("a request's trailers, and the spelling and repeats of its headers, reach the node", async () => {
  const url = await balance(() =>
    http.createServer(async (request, response) => {
      const body = await text(request);
      response.end(JSON.stringify([request.rawHeaders.slice(0, 6), body, request.rawTrailers]));
    }),
  );
  const headers = ['Host', 'shop', 'X-Tag', 'a', 'x-tag', 'b', 'Transfer-Encoding', 'chunked'];

  const request = http.request(url, { method: 'PUT', headers });
  request.addTrailers({ Digest: 'abc' });
  const [reply] = await once(request.end('body'), 'response');

  expect(JSON.parse(await text(reply))).toEqual([headers.slice(0, 6), 'body', ['Digest', 'abc']]);
});

test('a node that hangs up is seen to, and one that sends no status is a 502', async () => {
  const url = await balance(() =>
    http.createServer((request, response) => {
      if (request.url === '/early') request.socket.destroy();
      else if (request.url === '/odd') request.socket.write('HTTP/1.1 099 Odd\r\n\r\n');
      else response.write('part', () => request.socket.destroy());
    }),
  );

  await expect(call(`${url}/early`)).rejects.toThrow('hang up');
  expect((await call(`${url}/odd`))[1].statusCode).toBe(502);
  await expect(call(`${url}/late`)).rejects.toThrow(/aborted|hang up/);
});

test('a reply that takes longer than an idle connection is kept still arrives', async () => {
  const url = await balance(() =>
    http.createServer((_, response) => setTimeout(() => response.end('late'), 1300)),
  );

  expect((await call(url))[0]).toBe('late');
});

test('an early refusal of an upload arrives, with its own reason', async () => {
  const url = await balance(() =>
    http.createServer((_request, response) =>
      response.writeHead(413, 'Too Much', { connection: 'close' }).end(),
    ),
  );

  for (let count = 0; count < 3; count++) {
    const request = http.request(url, { method: 'POST' }).end(Buffer.alloc(8_000_000));
    const [reply] = await once(request, 'response');
    request.on('error', () => undefined).destroy();
    expect([reply.statusCode, reply.statusMessage]).toEqual([413, 'Too Much']);
  }
});

test('a caller that gives up is seen to by its node', async () => {
  const server = http.createServer();
  const request = http.get(await balance((number) => (number === 1 ? server : node(number))));
  const [, response] = await once(server, 'request');

  request.on('error', () => undefined).destroy();

  await once(response, 'close');
  expect(response.writableEnded).toBe(false);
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

test('the requests of one HTTP/2 connection go round the nodes', async () => {
  const url = await balance((number) =>
    http2.createServer((_request, response) => response.end(String(number))),
  );
  const answers: string[] = [];

  for (let count = 0; count < 2; count++) {
    const session = http2.connect(url);
    answers.push((await text(session.request())) + (await text(session.request())));
    session.close();
  }

  expect(answers).toEqual(['12', '12']);
});
