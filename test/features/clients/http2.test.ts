import { execFile } from 'node:child_process';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { ConnectionError, RSClient, TimeoutError } from 'choreo-rehearsal';
import { issue } from '../transport/certificates';
import { useServers } from './use-servers';

const listen = useServers();
const authority = issue('authority');
const identity = issue('localhost', authority);
const tls = { ca: authority.cert };

function tellVersion(request, response) {
  response.writeHead(200, { 'content-type': 'text/plain' }).end(request.httpVersion);
}

async function clientOf(onStream, options = {}) {
  const server = http2.createServer({ maxSendHeaderBlockLength: 200_000, ...options });
  server.on('stream', (stream, headers) =>
    onStream(
      stream.on('error', () => {}),
      headers,
    ),
  );
  return new RSClient({ endpoint: `http://${await listen(server)}`, http2: true, timeout: 4000 });
}

describe('which version is spoken', () => {
  const servers = {
    'HTTP/1.1': () => https.createServer(identity, tellVersion),
    'HTTP/2': () => http2.createSecureServer(identity, tellVersion),
    both: () => http2.createSecureServer({ ...identity, allowHTTP1: true }, tellVersion),
  };

  test.each([
    ['HTTP/1.1', undefined, '1.1'],
    ['both', undefined, '1.1'],
    ['HTTP/2', undefined, '2.0'],
    ['both', true, '2.0'],
    ['both', false, '1.1'],
  ])('over TLS to a server of %s, http2: %s gives %s', async (kind, wanted, version) => {
    const client = new RSClient({ endpoint: `https://${await listen(servers[kind]())}`, tls, http2: wanted });

    const replies = [...(await Promise.all([client.post('/', 'a'), client.get('/')])), await client.get('/')];

    expect(replies.map(({ body }) => body.value)).toEqual([version, version, version]);
  });

  test.each([
    ['https', servers['HTTP/1.1'], true],
    ['https', servers['HTTP/2'], false],
    ['http', () => http.createServer(tellVersion), true],
    ['http', () => http2.createServer(tellVersion), undefined],
  ])('the wrong version is an error that names the option (%s, %#)', async (scheme, serve, wanted) => {
    const client = new RSClient({ endpoint: `${scheme}://${await listen(serve())}`, tls, http2: wanted });

    const call = client.get('/');

    await expect(call).rejects.toThrow(ConnectionError);
    await expect(call).rejects.toThrow(/http2/);
  });

  test('a certificate that is not trusted is named', async () => {
    const client = new RSClient({ endpoint: `https://${await listen(servers.both())}`, http2: true });

    await expect(client.get('/')).rejects.toThrow('has a certificate that is not trusted');
  });

  test('http2 is true or false', () => {
    expect(() => new RSClient({ endpoint: 'http://127.0.0.1:1', http2: 'yes' })).toThrow(
      'http2 is true or false, not "yes".',
    );
  });
});

test('a call carries its method, target, headers, cookies and body', async () => {
  const seen = [];
  const asBytes = Buffer.from('報告').toString('latin1');
  const client = await clientOf(async (stream, headers) => {
    seen.push({ ...headers, size: (await buffer(stream)).length });
    stream.additionalHeaders({ ':status': 100 });
    stream.respond({
      ':status': 201,
      'set-cookie': ['a=1', 'b=2'],
      'x-name': asBytes,
      'x-big': 'a'.repeat(64_000),
    });
    stream.end();
  });

  const headers = { host: 'shop.test', connection: 'close', 'x-name': asBytes };
  const reply = await client.put('/files', Buffer.alloc(3_000_000), { query: { q: 1 }, headers });
  await client.get('/');

  expect(seen).toMatchObject([
    {
      ':method': 'PUT',
      ':path': '/files?q=1',
      ':authority': 'shop.test',
      'x-name': asBytes,
      size: 3_000_000,
    },
    { ':method': 'GET', cookie: 'a=1; b=2', size: 0 },
  ]);
  expect(reply.status).toBe(201);
  expect(Object.keys(reply.headers).sort()).toEqual(['date', 'set-cookie', 'x-big', 'x-name']);
  expect(reply.headers).toMatchObject({ 'x-name': asBytes, 'x-big': 'a'.repeat(64_000) });
});

test('POSTs are in flight together on one connection, and outlive its GOAWAY', async () => {
  const waiting = [];
  const sessions = new Set();
  const client = await clientOf((stream) => {
    sessions.add(stream.session);
    if (waiting.push(stream.resume()) === 3) stream.session.close();
    if (waiting.length >= 3)
      for (const one of waiting.filter(({ headersSent }) => !headersSent)) one.end(one.respond());
  });

  const replies = await Promise.all([1, 2, 3].map((number) => client.post('/', { number })));

  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(sessions.size).toBe(1);
  expect((await client.get('/')).status).toBe(200);
  expect(sessions.size).toBe(2);
});

test('a stream that the server refuses is sent again, up to five times', async () => {
  let tries = 0;
  const client = await clientOf((stream) => {
    if (++tries === 2) stream.respond({}, { endStream: true });
    else stream.close(http2.constants.NGHTTP2_REFUSED_STREAM);
  });

  expect((await client.post('/', 'x')).status).toBe(200);
  await expect(client.post('/', 'x')).rejects.toThrow(ConnectionError);
  expect(tries).toBe(8);
});

test.each([
  ['resets it before the head', (stream) => stream.close(http2.constants.NGHTTP2_CANCEL)],
  ['closes it with no head', (stream) => stream.close()],
  ['resets it in the body', (stream) => stream.write('half', () => stream.destroy(new Error('broken')))],
  ['hangs up in the body', (stream) => stream.write('half', () => stream.session.destroy())],
  [
    'sends less than it said',
    (stream) => {
      stream.respond({ 'content-length': 10 });
      stream.write('half', () => stream.destroy());
    },
  ],
])('a call fails if the server %s', async (_, breakOff) => {
  const client = await clientOf(breakOff);

  await expect(client.get('/')).rejects.toThrow('before its reply was complete');
});

test('a timeout cancels its own stream only', async () => {
  let noteClosed;
  const closed = new Promise((resolve) => (noteClosed = resolve));
  const client = await clientOf((stream, headers) => {
    if (headers[':path'] === '/never') stream.on('close', () => noteClosed(stream.rstCode));
    else closed.then(() => stream.respond({}, { endStream: true }));
  });

  const other = client.get('/other');
  await expect(client.with({ timeout: 300 }).get('/never')).rejects.toThrow(TimeoutError);

  expect(await closed).toBe(http2.constants.NGHTTP2_CANCEL);
  expect((await other).status).toBe(200);
});

test('an idle connection keeps no process alive', async () => {
  const endpoint = `http://${await listen(http2.createServer(tellVersion))}`;
  const program = `new (require('choreo-rehearsal').RSClient)({ endpoint: '${endpoint}', http2: true })
    .get('/').then(({ body }) => console.log(body.value))`;

  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program], { timeout: 15_000 });

  expect(stdout).toBe('2.0\n');
});

test('a load is sent in HTTP/2 too, though not by k6 in clear', async () => {
  let served = 0;
  const client = await clientOf((stream) =>
    stream.respond({ ':status': ++served % 2 ? 200 : 503 }, { endStream: true }),
  );

  const result = await client.multipleRequest('GET /', undefined, 100, { duration: 200, warmUp: 0 });

  expect(result).toMatchObject({ succeeded: 10, failed: 10 });
  await expect(client.multipleRequest('GET /', undefined, 100, { engine: 'k6' })).rejects.toThrow(
    'k6 speaks HTTP/2 only over TLS',
  );
});
