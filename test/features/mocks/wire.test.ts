import { once } from 'node:events';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { MockResponse, RSMock, WSClient, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { STORE } from '../../support/store-rig';
import { issue } from '../transport/certificates';
import { ask } from './raw-calls';

const authority = issue('authority');
const identity = issue('server', authority);
const fileName = Buffer.from('attachment; filename="報告.pdf"').toString('latin1');

describe.each([
  ['in clear', undefined],
  ['over TLS', identity],
])('HTTP/2 %s', (_, tls) => {
  let mock: RSMock;
  let session: http2.ClientHttp2Session;
  beforeEach(async () => {
    mock = await new RSMock('notes', { tls, path: '/' }).start();
    session = http2.connect(mock.url, { ca: authority.cert }).on('error', () => {});
  });
  afterEach(async () => {
    session.destroy();
    await mock.stop();
  });

  async function call(method: string, path: string, body?: string) {
    const fields = { ':method': method, ':path': path, 'content-type': 'application/json' };
    const stream = session.request(fields, { endStream: false }).end(body);
    const cutOff = once(stream, 'close').then(() => Promise.reject(new Error('closed')));
    const [headers] = await Promise.race([once(stream, 'response'), cutOff]);
    return { headers, text: await text(stream) };
  }

  test('is answered and recorded as HTTP/1.1 is', async () => {
    const headers = { connection: 'close', 'set-cookie': ['a=1', 'b=2'], 'content-disposition': fileName };
    mock.returnFor(
      'POST /notes',
      new MockResponse().replyWith(({ body }) => body.value).withHeaders(headers),
    );
    mock.returnFor('GET /notes', new MockResponse().replyWith([1]));

    expect(await call('POST', '/notes?a=1', '{"n":1}')).toMatchObject({
      headers: { ':status': 200, 'set-cookie': ['a=1', 'b=2'], 'content-disposition': fileName },
      text: '{"n":1}',
    });
    expect(await call('HEAD', '/notes')).toMatchObject({ headers: { 'content-length': '3' }, text: '' });
    expect(mock).toHaveMessage({ operation: 'POST /notes', query: { a: '1' }, body: { n: 1 } }, 1);
    expect((await call('GET', '/notes')).text).toBe('[1]');
    mock.verify();
  });

  test.each([
    ['one header', new MockResponse().withHeaders({ big: '~'.repeat(70_000) }), '"big" has 70000 bytes'],
    ['all headers', new MockResponse().withHeaders({ a: Array(15).fill('~'.repeat(10_000)) }), '140 KB'],
    [
      'the head of a stream',
      new MockResponse().replyWithStream(1).withHeaders({ big: '~'.repeat(70_000) }),
      '64 KB',
    ],
  ])('a reply that is too large in %s is refused, and the connection goes on', async (_, response, words) => {
    mock.returnFor('GET /big', response);
    mock.returnFor('GET /notes', new MockResponse().replyWith([1]));

    expect((await call('GET', '/big')).headers[':status']).toBe(500);
    expect((await call('GET', '/notes')).text).toBe('[1]');
    expect(() => mock.verify()).toThrow(words);
  });

  test('a stub that hangs up ends only its own stream', async () => {
    mock.returnFor('GET /slow', new MockResponse().replyWith([1]).withDelay(100));
    mock.returnFor('GET /broken', new MockResponse().dropConnection());

    const [slow, broken] = await Promise.allSettled([call('GET', '/slow'), call('GET', '/broken')]);

    expect([slow.value?.text, broken.status]).toEqual(['[1]', 'rejected']);
  });

  test('a caller that gives up is recorded as that', async () => {
    mock.returnFor('GET /never', new MockResponse().neverReply());
    const stream = session.request({ ':path': '/never' });
    const request = await mock.trace.waitFor({ operation: 'GET /never' });

    stream.close(http2.constants.NGHTTP2_CANCEL);
    await mock.trace.waitFor({ outcome: 'aborted' });

    expect(request.note).toBe('the connection closed before the reply');
  });

  test('a client fetches the WSDL and calls in it', async () => {
    await using store = await new WSMock('store', STORE, { tls, fallback: 'sample' }).start();
    await using client = new WSClient(store.wsdlUrl, { http2: true, tls: { ca: authority.cert } });

    expect(await client.request('getPrice', 'milk')).toBeValid();
  });
});

describe('HTTP/1.1', () => {
  test('100 KB of headers go both ways, and more than the limit gets 431', async () => {
    await using mock = await new RSMock('notes').start();
    const echo = ({ headers }) =>
      new MockResponse().replyWith([1]).withHeaders({ 'x-token': headers['x-token'] });
    mock.returnFor('GET /me', new MockResponse().replyWith(echo));

    const { headers } = await ask(`${mock.url}/me`, 'GET', { 'x-token': 'a'.repeat(100_000) });

    expect(headers['x-token']).toHaveLength(100_000);
    expect((await ask(`${mock.url}/me`, 'GET', { 'x-token': 'a'.repeat(140_000) })).status).toBe(431);
  });

  test.each([{}, { 'content-length': '1' }, { trailer: 'x-sum' }])(
    'a reply has the bytes of its headers, and its true length, beside %j',
    async (others) => {
      await using mock = await new RSMock('notes').start();
      const headers = { ...others, 'content-disposition': fileName, 'content-type': 'application/json' };
      mock.returnFor('GET /file', new MockResponse().replyWith([1]).withHeaders(headers));

      expect(await ask(`${mock.url}/file`)).toMatchObject({
        headers: {
          'content-disposition': fileName,
          'content-type': 'application/json',
          'content-length': '3',
        },
        text: '[1]',
      });
    },
  );

  test.each([
    ['GET', '/a', 'text/plain'],
    ['POST', '/a', 'no type;;'],
    ['PROPFIND', '/a', 'text/plain'],
    ['POST', '/%zz', 'text/plain'],
  ])('%s %s of type %s is recorded with its bytes', async (method, path, type) => {
    await using mock = await new RSMock('notes').start();
    const headers = { 'content-length': 5, ...(type && { 'content-type': type }) };

    const { text: answer } = await ask(mock.url + path, method, headers, 'bytes');

    expect(String(mock.trace.messages[0].raw)).toBe('bytes');
    expect(answer).toContain('The notes mock');
  });
});
