import http from 'node:http';
import { MockResponse, RSMock, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { STORE } from '../../support/store-rig';
import { useServers } from '../clients/use-servers';
import { ask, useContracts } from './raw-calls';

const listen = useServers();
const contractOf = useContracts();
const origin = 'http://localhost:5173';
const preflight = (url: string, method = 'PUT', from = origin) =>
  ask(url, 'OPTIONS', {
    origin: from,
    'access-control-request-method': method,
    'access-control-request-headers': 'authorization,content-type',
  });
const ALLOWED = { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
const put = { responses: { 204: { description: '' } } };

describe('a preflight', () => {
  test.each([
    ['with no contract', () => new RSMock('notes'), '/notes'],
    ['of OpenAPI', () => new RSMock('notes', contractOf({ '/notes': { put } })), '/notes'],
    ['of a WSDL', () => new WSMock('notes', STORE), ''],
  ])('is answered by a mock %s, and is no unexpected call', async (_, make, path) => {
    await using mock = await make().start();

    const { status, headers } = await preflight(mock.url + path);

    expect(status).toBe(204);
    expect(headers).toMatchObject({
      ...ALLOWED,
      'access-control-allow-methods': 'PUT',
      'access-control-allow-headers': 'authorization,content-type',
    });
    expect(mock).toHaveMessage({ method: 'OPTIONS', kind: 'request' }, 1);
    expect(mock.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    mock.verify();
  });

  test('an OPTIONS that is no preflight is still unexpected', async () => {
    await using mock = await new RSMock('notes', contractOf({ '/notes': { put } })).start();

    expect((await ask(`${mock.url}/notes`, 'OPTIONS', { origin })).status).toBe(405);
    expect(() => mock.verify()).toThrow('The contract has no OPTIONS /notes');
  });

  test('a stub wins, and is sent as it was written', async () => {
    await using mock = await new RSMock('notes').start();
    mock.returnFor('OPTIONS /notes', new MockResponse().withStatus(403).times(1));

    const [stubbed, next] = [await preflight(`${mock.url}/notes`), await preflight(`${mock.url}/notes`)];

    expect([stubbed.status, stubbed.headers['access-control-allow-origin']]).toEqual([403, undefined]);
    expect(next.status).toBe(204);
    mock.verify();
  });

  test("the contract's own OPTIONS wins, and is not held to headers that a browser leaves out", async () => {
    const parameters = [{ name: 'x-key', in: 'header', required: true, schema: { type: 'string' } }];
    const options = { parameters, responses: { 200: { description: '' } } };
    await using mock = await new RSMock('notes', contractOf({ '/notes': { put, options } }), {
      fallback: 'sample',
    }).start();

    expect(await preflight(`${mock.url}/notes`)).toMatchObject({ status: 200, headers: ALLOWED });
    expect(mock.trace.messages[0].violations).toEqual([]);
    mock.verify();
  });
});

describe('the reply to a page', () => {
  test('lets it read the body and the headers, with credentials', async () => {
    await using mock = await new RSMock('notes').start();
    mock.returnFor('GET /a', new MockResponse().replyWith({}).withHeaders({ etag: '"1"', vary: 'Accept' }));

    const { headers } = await ask(`${mock.url}/a`, 'GET', { origin });

    expect(headers).toMatchObject({ ...ALLOWED, vary: 'Accept, Origin' });
    expect(headers['access-control-expose-headers']).toContain('etag');
    expect(await ask(`${mock.url}/none`, 'GET', { origin })).toMatchObject({ status: 501, headers: ALLOWED });
    expect(Object.keys((await ask(`${mock.url}/a`)).headers).join()).not.toContain('access-control');
  });

  test("keeps a stub's own origin", async () => {
    await using mock = await new RSMock('notes').start();
    mock.returnFor('GET /a', new MockResponse().withHeaders({ 'Access-Control-Allow-Origin': '*' }));

    const { headers } = await ask(`${mock.url}/a`, 'GET', { origin });

    expect(headers['access-control-allow-origin']).toBe('*');
    expect(headers['access-control-allow-credentials']).toBeUndefined();
  });

  test('is for the page that asks now, when it is replayed', async () => {
    await using recorded = await new RSMock('notes').start();
    recorded.returnFor('GET /a', new MockResponse().replyWith({ a: 1 }));
    await ask(`${recorded.url}/a`, 'GET', { origin: 'http://localhost:1234' });
    await using mock = await new RSMock('notes', { fallback: { replay: recorded.trace } }).start();

    expect(await ask(`${mock.url}/a`, 'GET', { origin })).toMatchObject({
      text: '{"a":1}',
      headers: ALLOWED,
    });
  });
});

test('a real service behind passTo is opened to no page that it would refuse', async () => {
  const seen = [];
  const real = http.createServer((request, response) => response.end(void seen.push(request.method)));
  await using mock = await new RSMock('notes', {
    fallback: { passTo: `http://${await listen(real)}` },
  }).start();
  mock.returnFor('PUT /stubbed', new MockResponse());

  const passed = [await preflight(`${mock.url}/real`), await ask(`${mock.url}/real`, 'GET', { origin })];

  expect(passed.map(({ headers }) => headers['access-control-allow-origin'])).toEqual([undefined, undefined]);
  expect((await preflight(`${mock.url}/stubbed`)).headers).toMatchObject(ALLOWED);
  expect(seen).toEqual(['OPTIONS', 'GET']);
});

test.each([
  [[origin], 204],
  [['http://localhost:3000'], 403],
  [false, 403],
])('with cors: %j, a preflight gets %d', async (cors, expected) => {
  await using mock = await new RSMock('notes', { cors }).start();

  const { status, headers } = await preflight(`${mock.url}/notes`);

  expect([status, 'access-control-allow-origin' in headers]).toEqual([expected, expected === 204]);
});

test.each(['https://app.example.com', 'http://localhost.example.com', 'null'])(
  'a page from %s reads nothing unless cors allows it',
  async (from) => {
    await using closed = await new WSMock('notes', STORE).start();
    await using open = await new WSMock('notes', STORE, { cors: true }).start();
    const allowed = async (mock) =>
      [await preflight(mock.url, 'POST', from), await ask(mock.wsdlUrl, 'GET', { origin: from })].map(
        ({ headers }) => headers['access-control-allow-origin'],
      );

    expect(await allowed(closed)).toEqual([undefined, undefined]);
    expect(await allowed(open)).toEqual([from, from]);
    expect(() => closed.verify()).toThrow(/refused a page from .* list that origin in cors/);
  },
);

test.each(['*', ['*'], ['http://localhost:3000/']])('cors: %j is refused', (cors) => {
  expect(() => new RSMock('notes', { cors })).toThrow('cors is true, false or a list of origins');
});
