import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Interceptor } from 'choreo-rehearsal';
import fc from 'fast-check';
import { createProxyServer } from 'http-proxy-3';
import { Http1Caller } from './http1-caller';
import { Http2Caller } from './http2-caller';
import { ALLOWED, observe } from './observe';
import { go, nginx, NGINX_PATHS, node, python, secureGo, secureNode, TLS } from './peers';
import { conversations, requests } from './traffic';

const SEARCH = {
  seed: Number(process.env.DIFFERENTIAL_SEED ?? 1),
  numRuns: Number(process.env.DIFFERENTIAL_RUNS ?? 100),
  includeErrorInReport: true,
  endOnFailure: process.env.DIFFERENTIAL_SHRINK === 'no',
  interruptAfterTimeLimit: 240_000,
  markInterruptAsFailure: true,
};

const http1 = (url) => new Http1Caller(url);
const http2 = (url) => new Http2Caller(url, TLS.cert);

/**
 * Over HTTP/2, nginx ends the session when a request has trailers, and Go does when it has refused the request's path.
 * That races with the reply even without us.
 */
const withoutTrailers = (request, path = '/') =>
  request.map((drawn) => (drawn.target.startsWith(path) ? { ...drawn, trailers: [] } : drawn));

function findNoDifference(request, callerOf, server, between, search = {}) {
  const [direct, dialled] = [new URL(server.url), new URL(between)];
  const property = fc.asyncProperty(conversations(request), async (conversation) => {
    const expected = await observe(conversation, callerOf, direct, direct);
    expect(expected.replies).not.toContain('no reply');
    expect(await observe(conversation, callerOf, dialled, direct)).toEqual(expected);
  });
  return fc.assert(property, { ...SEARCH, ...search });
}

describe.each([
  ['Node over HTTP/1.1', node, http1, requests()],
  ['Python over HTTP/1.1', python, http1, requests()],
  ['Go over HTTP/1.1', go, http1, requests()],
  ['nginx over HTTP/1.1', nginx, http1, requests(NGINX_PATHS, false)],
  ['Node over HTTP/2 in clear', () => node('http2'), http2, requests()],
  ['nginx over HTTP/2 in clear', () => nginx('http2'), http2, withoutTrailers(requests(NGINX_PATHS, false))],
  ['Node over HTTP/2 and TLS', secureNode, http2, requests()],
  ['Go over HTTP/2 and TLS', secureGo, http2, withoutTrailers(requests(), '/%zz')],
])('%s', (_name, start, callerOf, request) => {
  let server;
  beforeAll(async () => void (server = await start()));
  afterAll(() => server.stop());

  function intercept() {
    const tls = server.url.startsWith('https') ? { tls: TLS, targetTls: { ca: TLS.cert } } : {};
    return new Interceptor(tls).intercept().to(server.url);
  }

  test('an interceptor makes no difference', async () => {
    await using interceptor = await intercept();

    await findNoDifference(request, callerOf, server, interceptor.url);
    expect(interceptor.trace.filter({ kind: 'request' }).length).toBeGreaterThanOrEqual(SEARCH.numRuns);
  });

  test('nor does a delay of each request and each reply', async () => {
    await using interceptor = await intercept();
    const delays = [{ kind: 'request' }, { kind: 'response' }].map((pattern) =>
      interceptor.on(pattern).delay(1),
    );

    await findNoDifference(request, callerOf, server, interceptor.url, { seed: SEARCH.seed + 1 });
    for (const { messages } of delays) expect(messages.length).toBeGreaterThan(SEARCH.numRuns / 2);
  });
});

test('an ordinary proxy does make a difference', async () => {
  const server = await node();
  const proxy = createProxyServer({ target: server.url, changeOrigin: true }).on('error', () => {});
  const between = createServer((request, response) => proxy.web(request, response)).listen(0, '127.0.0.1');
  await once(between, 'listening');
  try {
    const url = `http://127.0.0.1:${between.address().port}`;
    await expect(findNoDifference(requests(), http1, server, url, { endOnFailure: true })).rejects.toThrow(
      'toEqual',
    );
  } finally {
    between.close();
    await server.stop();
  }
});

test('the manual lists what is allowed here', () => {
  expect(readFileSync('docs/reference/interceptor.md', 'utf8')).toContain(ALLOWED);
});
