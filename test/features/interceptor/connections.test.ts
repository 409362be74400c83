import https from 'node:https';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import { intercepting, listen, RawPeer, rawService, serve } from '../transport/wire';
import { GET, OK, wired } from './wired';

describe.each([false, true])('under a fault: %s', (isDelayed) => {
  const odd = 'x-A: 1\r\n7: caf\xe9\r\nX-a: 2\r\nContent-Disposition: \xe5\xa0\xb1\r\n';
  const chunked =
    'Transfer-Encoding: chunked\r\nTrailer: Sum\r\n\r\n2\r\nhi\r\n0\r\nSum: \xff\r\nsum: 2\r\n\r\n';
  const hints = 'HTTP/1.1 102 Busy\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\nX-B: \xe9\r\n\r\n';

  test.each([
    ['the usual', 'POST /a?b HTTP/1.1\r\nHOST: shop\r\nX-A: \xe9\r\ncontent-LENGTH: 2\r\n\r\nhi', OK],
    ['no length', 'POST // HTTP/1.1\r\nHost: shop\r\n\r\n', 'HTTP/1.1 204 \r\n\r\n'],
    [
      'a bare query',
      'DELETE /a? HTTP/1.1\r\nHost: shop\r\n\r\n',
      'HTTP/1.1 299 D\xe9j\xe0\r\nContent-Length: 0\r\n\r\n',
    ],
    ['an asterisk', 'OPTIONS * HTTP/1.1\r\nHost: shop\r\n\r\n', hints + OK],
    [
      'odd headers',
      `PUT / HTTP/1.1\r\nContent-Length: 2\r\n${odd}\r\nhi`,
      OK.replace('\r\n\r\n', `\r\n${odd}\r\n`),
    ],
    ['trailers', `POST / HTTP/1.1\r\nHost: shop\r\n${chunked}`, `HTTP/1.1 200 OK\r\n${chunked}`],
    ['HEAD', 'HEAD / HTTP/1.1\r\nHost: shop\r\n\r\n', 'HTTP/1.1 200 OK\r\nContent-Length: 1234\r\n\r\n'],
    ['HTTP/1.0', 'GET / HTTP/1.0\r\n\r\n', OK.replace('1.1', '1.0')],
    [
      '128 KB of headers',
      GET.replace('shop', `shop\r\nA: ${'a'.repeat(130_000)}`),
      OK.replace('OK', `OK\r\nB: ${'b'.repeat(130_000)}`),
    ],
    [
      '5,000 headers',
      GET.replace('shop', `shop${'\r\nA: 1'.repeat(5000)}`),
      OK.replace('OK', `OK${'\r\nB: 2'.repeat(5000)}`),
    ],
  ])('every byte arrives as sent: %s', async (_, request, reply) => {
    const { caller, service } = await wired(request, isDelayed);

    expect(await service.until(request.slice(-12))).toBe(request);
    service.send(reply);
    expect(await caller.until(reply.slice(-12))).toBe(reply);
  });

  test('trailers are recorded', async () => {
    const { interceptor, caller, service } = await wired(`POST / HTTP/1.1\r\n${chunked}`, isDelayed);
    service.send(`HTTP/1.1 200 OK\r\n${chunked}`);
    await caller.until('sum: 2');

    expect(interceptor.trace.messages.map(({ trailers }) => trailers)).toEqual(
      Array(2).fill({ sum: ['\xff', '2'] }),
    );
  });

  test('it is the service that answers Expect, or refuses before the body', async () => {
    const head = 'PUT / HTTP/1.1\r\nX-A: \xe9\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n';
    const refusal = 'HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n';
    const { interceptor, caller, service } = await wired(head, isDelayed);
    expect([service.text, caller.text]).toEqual([head, '']);

    service.send('HTTP/1.1 100 Go on\r\n\r\n');
    await caller.until('Go on');
    caller.send('hi');
    await service.until('hi');
    service.send(OK);
    await caller.until('ok');
    caller.send(head);
    await service.until(`hi${head}`);
    service.send(refusal);

    expect(await caller.until(refusal)).toBe(`HTTP/1.1 100 Go on\r\n\r\n${OK}${refusal}`);
    expect(String(interceptor.trace.messages[0]?.raw)).toBe('hi');
  });

  test.each([
    ['close', ''],
    ['reset', ''],
    ['close', OK.slice(0, -1)],
    ['reset', OK.slice(0, -1)],
    ['close', 'HTTP/1.1 200 OK\r\n\r\nuntil the end'],
    ['reset', 'HTTP/1.1 200 OK\r\n\r\nuntil the end'],
    ['close', OK],
  ])("a service's %s after %j stays one", async (how, sent) => {
    const { caller, service } = await wired(GET, isDelayed);
    service.send(sent);
    await sleep(50);
    if (how === 'close') service.socket.end();
    else service.socket.resetAndDestroy();

    expect(await caller.ended).toBe(how);
    expect(caller.text).toBe(sent);
  });

  test.each(['close', 'reset'])("so does a caller's %s", async (how) => {
    const { interceptor, caller, service } = await wired(GET, isDelayed);
    if (how === 'close') caller.socket.destroy();
    else caller.socket.resetAndDestroy();

    expect(await service.ended).toBe(how);
    await interceptor.trace.settled({ quietFor: 0 });
    expect(interceptor.trace.messages).toMatchObject([{ outcome: 'aborted' }]);
  });
});

test('a fault on the body has the interceptor ask for it, and the caller hears 100 once', async () => {
  const url = await serve(async (request, response) => response.end(await text(request)));
  const interceptor = await intercepting(url);
  interceptor.on({ body: { a: 1 } }).alter('a', 22);
  const head =
    'PUT / HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: 7\r\n\r\n';
  const caller = RawPeer.to(interceptor.url).send(head);

  await caller.until('100');
  expect((await caller.send('{"a":1}').until('{"a":22}')).match(/HTTP\/1.1 \d+/g)).toEqual([
    'HTTP/1.1 100',
    'HTTP/1.1 200',
  ]);
});

test('an altered message keeps its other headers, its framing and its trailers', async () => {
  const rest = (json: string): string =>
    `X-A: \xe9\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n${json.length}\r\n${json}\r\n0\r\nSum: 1\r\n\r\n`;
  const target = await rawService();
  const interceptor = await intercepting(target.url);
  for (const kind of ['request', 'response'] as const) interceptor.on({ kind }).alter('a', 22);
  const caller = RawPeer.to(interceptor.url).send(`PUT / HTTP/1.1\r\n${rest('{"a":1}')}`);
  const service = await target.next();

  expect(await service.until('Sum')).toBe(`PUT / HTTP/1.1\r\n${rest('{"a":22}')}`);
  service.send(`HTTP/1.1 200 Fine\r\n${rest('{"a":1}')}`);
  expect(await caller.until('Sum')).toBe(`HTTP/1.1 200 Fine\r\n${rest('{"a":22}')}`);
});

test('a caller that sends its body in spite of a refusal keeps its connection', async () => {
  const { caller, service } = await wired(
    'PUT / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n',
  );
  service.send(OK.replace('200', '401'));
  await caller.until('ok');

  caller.send(`hi${GET}`);

  expect(await service.until(GET)).toContain(`hi${GET}`);
});

test('a caller that closes its side with its request still gets the reply', async () => {
  const target = await rawService();
  const interceptor = await intercepting(target.url);
  const caller = RawPeer.to(interceptor.url);
  caller.socket.end(GET);
  const service = await target.next();

  expect([await service.ended, service.text]).toEqual(['close', GET]);
  service.socket.end(OK);
  expect([await caller.ended, caller.text]).toEqual(['close', OK]);
  expect(interceptor).toHaveMessage({ status: 200 }, 1);
});

test("each caller's connection has its own to the service, for as long as it lasts", async () => {
  const { interceptor, caller: ana, service: forAna, target } = await wired(GET);
  forAna.send('HTTP/1.1 200 OK\r\nKeep-Alive: timeout=1\r\nContent-Length: 2\r\n\r\nok');
  await ana.until('ok');
  const bo = RawPeer.to(interceptor.url).send(GET.replace('/', '/bo'));
  const forBo = (await target.next()).send(OK);
  await bo.until('ok');
  await sleep(700);

  ana.send(GET.replace('/', '/ana'));
  await forAna.until('/ana');
  bo.socket.end();
  expect([await forBo.ended, forBo.text]).toEqual(['close', GET.replace('/', '/bo')]);
});

test.each([
  ['no HTTP', 'SSH-2.0\r\n', 'HTTP/1.1 502'],
  ['a header that Node will not write', OK.replace('OK', 'OK\r\nA: \x01'), 'HTTP/1.1 502'],
  [
    'such a trailer',
    'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nA: \x01\r\n\r\n',
    'HTTP/1.1 200',
  ],
  ['bare line feeds', OK.replaceAll('\r', ''), OK],
])('a reply with %s leaves nothing in flight', async (_, reply, expected) => {
  const { interceptor, caller, service } = await wired(GET);

  service.send(reply);

  expect(await caller.until(expected)).not.toContain('0\r\n\r\n');
  await interceptor.trace.settled({ quietFor: 0 });
});

test('pipelined requests are answered in order', async () => {
  const url = await serve(({ url }, response) =>
    setTimeout(() => response.end(`<${url}>`), url === '/1' ? 50 : 0),
  );
  const caller = RawPeer.to((await intercepting(url)).url);

  caller.send(['/1', '/2', '/3'].map((path) => GET.replace('/', path)).join(''));

  expect((await caller.until('</3>')).match(/<.*?>/g)).toEqual(['</1>', '</2>', '</3>']);
});

test('headers past the limit give 431, and in a reply 502', async () => {
  const huge = `A: ${'a'.repeat(140_000)}`;
  const { interceptor, caller, service } = await wired(GET);
  service.send(OK.replace('OK', `OK\r\n${huge}`));

  expect(await caller.until('bytes.')).toMatch(/^HTTP\/1.1 502.*headers larger than 131072 bytes/s);
  expect(await RawPeer.to(interceptor.url).send(GET.replace('Host: shop', huge)).until('bytes.')).toMatch(
    /^HTTP\/1.1 431/,
  );
});

test('an offer of h2c is left out, and any other offer that the service ignores passes', async () => {
  const offer = 'Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n';
  const post = (headers: string) => `POST / HTTP/1.1\r\nHost: a\r\n${headers}Content-Length: 2\r\n\r\nhi`;
  const other = post('Connection: Upgrade\r\nUpgrade: TLS/1.2\r\n');
  const { interceptor, caller, service } = await wired(post(offer));
  service.send(OK);
  await caller.until('ok');

  caller.send(other);

  expect(await service.until(other)).toBe(post('') + other);
  interceptor.verify();
});

test('a reset passes through TLS on both sides', async () => {
  const authority = issue('authority');
  const identity = issue('server', authority);
  const carriers: Socket[] = [];
  const server = https.createServer(identity, () => carriers[0]?.resetAndDestroy());
  const target = await listen(
    server.on('connection', (socket) => carriers.push(socket)),
    'https',
  );
  const { port } = await intercepting(target, { tls: identity, targetTls: { ca: authority.cert } });

  const caller = new RawPeer(tls.connect({ port, host: '127.0.0.1', ca: authority.cert })).send(GET);

  expect(await caller.ended).toBe('reset');
});
