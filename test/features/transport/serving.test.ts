import { MockResponse, RSMock, type MockOptions } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from './certificates';
import { connect2, RawPeer, send2 } from './wire';

const JSON_TYPE = { 'content-type': 'application/json' };

async function notes(options?: MockOptions): Promise<RSMock> {
  const mock = await new RSMock('notes', undefined, { path: '/', ...options }).start();
  return mock.returnFor('POST /notes', new MockResponse().replyWith({ id: 7 }));
}

test('one port serves HTTP/1.1 and, with prior knowledge, HTTP/2', async () => {
  await using mock = await notes();

  const reply = await send2(connect2(mock.url), { ':path': '/notes', ...JSON_TYPE }, '{"in":2}');
  await fetch(`${mock.url}/notes`, { method: 'POST', headers: JSON_TYPE, body: '{"in":1}' });

  expect(reply).toMatchObject({ headers: { ':status': 200, 'content-length': '8' }, text: '{"id":7}' });
  expect(mock).toHaveMessagesInOrder({ body: { in: 2 } }, { body: { in: 1 } });
  expect(mock.trace.messages[0]?.headers).toEqual({ host: new URL(mock.url).host, ...JSON_TYPE });
});

test('the preface of HTTP/2 may come in pieces', async () => {
  await using mock = await notes();
  const caller = RawPeer.to(mock.url).send('P');
  await new Promise((resolve) => setTimeout(resolve, 30));

  caller.send('RI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0');

  await caller.until('\0\0\0\x04\x01\0\0\0\0');
  expect(mock.trace.length).toBe(0);
});

test('over TLS, a caller gets HTTP/2 by ALPN', async () => {
  const authority = issue('authority');
  await using mock = await notes({ tls: issue('server', authority) });
  const session = connect2(mock.url, { ca: authority.cert });

  expect((await send2(session, { ':path': '/notes', ...JSON_TYPE }, '{}')).text).toBe('{"id":7}');
  expect(session.alpnProtocol).toBe('h2');
});

test('an offer to upgrade to h2c is answered in HTTP/1.1, with its body read and the connection kept', async () => {
  await using mock = await notes();
  const offer = 'Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk';
  const post = `POST /notes HTTP/1.1\r\n${offer}\r\nContent-Type: application/json\r\nContent-Length: 7\r\n\r\n{"a":1}`;
  const caller = RawPeer.to(mock.url);

  for (let round = 0; round < 2; round++) {
    caller.text = '';
    expect(await caller.send(post).until('{"id":7}')).toMatch(/^HTTP\/1.1 200/);
  }
  expect(mock).toHaveMessage({ body: { a: 1 } }, 2);
});

test("a request's trailers are recorded", async () => {
  await using mock = await notes();
  const post = 'POST /notes HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nSum: 1\r\n\r\n';

  await RawPeer.to(mock.url).send(post).until('{"id":7}');

  expect(mock).toHaveMessage({ trailers: { sum: '1' } });
});

test('a mock takes 128 KB of headers, in any number, and answers more with 431', async () => {
  await using mock = await notes();
  const post = (headers: string): Promise<string> =>
    RawPeer.to(mock.url)
      .send(`POST /notes HTTP/1.1\r\n${headers}Content-Length: 0\r\n\r\n`)
      .until('\r\n\r\n');
  const many = Array.from({ length: 5000 }, (_, index) => `h${index}: ${index}\r\n`).join('');

  expect(await post(`Token: ${'a'.repeat(130_000)}\r\n`)).toMatch(/^HTTP\/1.1 200/);
  expect(await post(many)).toMatch(/^HTTP\/1.1 200/);
  expect(mock).toHaveMessage({ headers: { h4999: '4999' } });
  expect(await post(`Token: ${'a'.repeat(1_000_000)}\r\n`)).toMatch(/^HTTP\/1.1 431/);
  expect(() => mock.verify()).toThrow('The headers are larger than 131072 bytes.');
});

test('so it does in HTTP/2, where the connection goes on', async () => {
  await using mock = await notes();
  const session = connect2(mock.url);
  const post = async (count: number): Promise<unknown> => {
    const headers = Array.from({ length: count }, (_, index) => [`h${index}`, 'a'.repeat(500)]);
    return (await send2(session, { ':path': '/notes', ...Object.fromEntries(headers) }, '')).headers[
      ':status'
    ];
  };

  expect([await post(250), await post(280), await post(1)]).toEqual([200, 431, 200]);
});
