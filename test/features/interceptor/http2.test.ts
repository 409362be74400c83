import { once } from 'node:events';
import http2 from 'node:http2';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { Interceptor, MockResponse, RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import { connect2, intercepting, listen, replyOf, send2, serve } from '../transport/wire';

const authority = issue('authority');
const identity = issue('server', authority);
const trusting = { ca: authority.cert };
const POST = { ':method': 'POST', ':path': '/chat' };

function serve2(handle: (stream: http2.ServerHttp2Stream) => void): Promise<string> {
  return listen(http2.createServer().on('stream', (stream) => handle(stream.on('error', () => undefined))));
}

test.each([false, true])(
  'both directions stream at once, and end in trailers (a fault waits: %s)',
  async (hasFault) => {
    const url = await serve2((stream) => {
      let trailers = {};
      stream.on('trailers', ({ sum }) => (trailers = { 'grpc-status': '0', sum }));
      stream.on('wantTrailers', () => stream.sendTrailers(trailers));
      stream.respond({}, { waitForTrailers: true });
      stream.pipe(stream);
    });
    const interceptor = await intercepting(url);
    if (hasFault) for (const kind of ['request', 'response'] as const) interceptor.on({ kind }).delay(1);
    const stream = connect2(interceptor.url).request(POST, { waitForTrailers: true });
    const reply = replyOf(stream.on('wantTrailers', () => stream.sendTrailers({ sum: '3' })));

    for (const piece of 'abc') await once((stream.write(piece), stream), 'data');
    stream.end();

    expect(await reply).toMatchObject({ text: 'abc', trailers: { 'grpc-status': '0', sum: '3' }, code: 0 });
    expect(
      interceptor.trace.messages.map(({ raw, trailers, outcome }) => [String(raw), trailers, outcome]),
    ).toEqual([
      ['abc', { sum: '3' }, 'delivered'],
      ['abc', { 'grpc-status': '0', sum: '3' }, 'delivered'],
    ]);
  },
);

test('a reply that is only a head stays one, and a service that wants no more of the request says so', async () => {
  const url = await serve2((stream) => stream.respond({ 'grpc-status': '5' }, { endStream: true }));
  const stream = connect2((await intercepting(url)).url).request(POST);

  stream.write('never ended');

  expect(await replyOf(stream)).toMatchObject({
    headers: { 'grpc-status': '5' },
    endsWithHead: true,
    code: 0,
  });
});

test.each(['before', 'during'])("a service's error code %s its reply reaches the caller", async (when) => {
  const url = await serve2((stream) => {
    if (when === 'before') return stream.close(7);
    stream.respond({}, { waitForTrailers: true });
    stream.write('half', () => setTimeout(() => stream.close(8), 20));
  });
  const interceptor = await intercepting(url);

  const reply = await send2(connect2(interceptor.url), { ':path': '/' });

  expect(reply).toMatchObject(when === 'before' ? { text: '', code: 7 } : { text: 'half', code: 8 });
  expect(interceptor.trace.messages.at(-1)?.outcome).toBe('failed');
});

test('an event stream that ends while its head is held keeps its trailers', async () => {
  const server = http2.createServer((_, response) => {
    response.addTrailers({ sum: '1' });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: 1\n\n');
  });
  const interceptor = await intercepting(await listen(server));
  interceptor.on({ kind: 'response' }).delay(50);

  const reply = await send2(connect2(interceptor.url), { ':path': '/' });

  expect(reply).toMatchObject({ text: 'data: 1\n\n', trailers: { sum: '1' } });
  expect(interceptor).toHaveMessage({ status: 200, trailers: { sum: '1' } });
});

test('a caller that cancels an upload does not seem to have finished it', async () => {
  const server = http2.createServer();
  const arrived = once(server, 'stream');
  const interceptor = await intercepting(await listen(server));
  const stream = connect2(interceptor.url).request(POST, { waitForTrailers: true });
  stream.write('half');
  const served = (await arrived)[0].resume();

  stream.close(8);

  await once(served, 'close');
  expect(served.rstCode).toBe(8);
  expect(interceptor.trace.messages).toMatchObject([{ outcome: 'aborted' }]);
});

test('a dropped call ends only its own stream, and each caller has one session', async () => {
  const sessions = new Set();
  const interceptor = await intercepting(
    await serve2((stream) => (sessions.add(stream.session), stream.end('ok'))),
  );
  interceptor.on({ url: '/drop' }).drop();
  const [ana, bo] = [connect2(interceptor.url), connect2(interceptor.url)];

  const replies = await Promise.all(['/a', '/drop', '/b'].map((path) => send2(ana, { ':path': path })));
  await send2(bo, { ':path': '/' });

  expect(replies).toMatchObject([{ text: 'ok' }, { code: 2 }, { text: 'ok' }]);
  expect(sessions.size).toBe(2);
});

test.each(['closes', 'dies'])("when the service's session %s, so does the caller's", async (how) => {
  const url = await serve2((stream) => {
    const { session } = stream;
    stream.end('ok', () => setTimeout(() => (how === 'closes' ? session?.close() : session?.destroy()), 20));
  });
  const session = connect2((await intercepting(url)).url);
  const closed = new Promise((resolve) => session.on('close', resolve));

  expect((await send2(session, { ':path': '/' })).text).toBe('ok');
  await closed;
});

describe.each([
  ['over TLS', (handler) => listen(https.createServer(identity, handler), 'https')],
  ['in clear', serve],
])('a caller that chose HTTP/2 by ALPN reaches a service with only HTTP/1.1 %s', (_, start) => {
  test('with several calls at once', async () => {
    const waiting: (() => void)[] = [];
    const url = await start(async (request, response) => {
      const reply = `${request.httpVersion} ${request.headers.cookie} ${await text(request)}`;
      response.addTrailers({ sum: '1' });
      waiting.push(() => response.write(reply, () => response.end()));
      if (waiting.length === 3) for (const answer of waiting) answer();
    });
    const interceptor = await intercepting(url, { tls: identity, targetTls: trusting });
    const session = connect2(interceptor.url, trusting);

    const replies = await Promise.all(
      [...'abc'].map((body) => send2(session, { ...POST, cookie: ['x=1', 'y=2'] }, body)),
    );

    expect(replies).toMatchObject(
      [...'abc'].map((body) => ({ text: `1.1 x=1; y=2 ${body}`, trailers: { sum: '1' } })),
    );
    expect(interceptor.trace.length).toBe(6);
  });
});

test('one that chose it by ALPN keeps it for a service that has it in clear', async () => {
  const { url } = await intercepting(await serve2((stream) => stream.end('h2')), { tls: identity });

  expect((await send2(connect2(url, trusting), { ':path': '/' })).text).toBe('h2');
});

test('one with prior knowledge is told that the service lacks it', async () => {
  const interceptor = await intercepting(await serve((_, response) => response.end()));

  expect(await send2(connect2(interceptor.url), { ':path': '/' })).toMatchObject({
    headers: { ':status': 502 },
    text: expect.stringContaining('does not speak HTTP/2'),
  });
});

test('calls that overtake each other on one session are each recorded once in the trace of a mock', async () => {
  const trace = new Trace();
  await using mock = await new RSMock('notes', undefined, { trace, path: '/' }).start();
  await using interceptor = await new Interceptor({ trace }).intercept().to(mock);
  const paths = ['/a', '/b', '/c'];
  for (const path of paths) mock.returnFor(`POST ${path}`, new MockResponse().replyWith({ path }));
  const session = connect2(interceptor.url);
  const streams = paths.map((path) => session.request({ ...POST, ':path': path }));

  for (const stream of streams.reverse()) await replyOf(stream.end());

  expect(trace.length).toBe(6);
  for (const path of paths) expect(trace).toHaveMessage({ answers: { url: path }, body: { path } }, 1);
});
