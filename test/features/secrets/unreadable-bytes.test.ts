import { once } from 'node:events';
import http from 'node:http';
import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import 'choreo-rehearsal/jest';
import { intercepting, listen, RawPeer, rawService, serve } from '../transport/wire';
import { allShown, saved } from './shown';

const SECRET = 'Zq81kTr0pLm4x';

test.each([
  ['Redis', `*2\r\n$4\r\nAUTH\r\n$13\r\n${SECRET}\r\n`],
  ['MQTT', `\x10\x1f\0\x04MQTT\x04\xc2\0\x3c\0\x01c\0\x01u\0\x0d${SECRET}`],
  ['an unknown protocol', `\x07login ${SECRET}`],
])('a login in %s is named, and its bytes are not kept', async (name, login) => {
  const { url, trace } = await intercepting((await rawService()).url);

  await RawPeer.to(url).send(login).ended;

  expect(trace.messages.map(({ note, raw }) => [note, raw.length])).toEqual([
    [expect.stringContaining(name), 0],
  ]);
});

describe.each(['application/json', 'application/octet-stream'])('a gzip reply in %s', (type) => {
  const whole = gzipSync(JSON.stringify({ password: SECRET, filler: randomBytes(5000).toString('hex') }));

  test.each([
    ['is broken off', {}, (reply) => reply.write(whole.subarray(0, 500), () => reply.destroy())],
    ['passes the limit', { limits: { maxBodyBytes: 4000 } }, (reply) => reply.end(whole)],
  ])('that %s is stored without its bytes', async (_, options, send) => {
    const head = { 'content-type': type, 'content-encoding': 'gzip' };
    const { url, trace } = await intercepting(
      await serve((_, reply) => send(reply.writeHead(200, head))),
      options,
    );
    await fetch(url)
      .then((reply) => reply.text())
      .catch(() => undefined);
    await trace.settled();

    const { text, loaded } = await saved(trace);

    expect(trace.messages[1].raw.length).toBeGreaterThan(0);
    expect(text).not.toContain(whole.subarray(0, 30).toString('base64'));
    expect(() => expect(loaded).not.toHaveMessage({ kind: 'response', body: { a: 1 } })).toThrow('may match');
  });
});

describe('an open body', () => {
  async function opened(headers, first) {
    const server = http.createServer();
    const interceptor = await intercepting(await listen(server));
    const caller = RawPeer.to(interceptor.url).send('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
    const [, reply] = await once(server, 'request');
    const send = (text) => (reply.write(text), caller.until(text));
    reply.writeHead(200, { 'content-type': 'application/x-ndjson', ...headers });
    await send(first);
    await interceptor.trace.settled();
    return { trace: interceptor.trace, reply, send };
  }

  test('of JSON lines is recorded in whole lines, so that a secret stays with its name', async () => {
    const { trace, reply, send } = await opened({}, '{}\n{"password":"');

    for (const piece of [`${SECRET}"}\n{"token":"`, 'aB3dE5gH7j"}\n', '{"last":1}']) await send(piece);
    reply.end();
    await trace.waitFor({ body: { last: 1 } });

    expect(trace.filter({ stream: {} }).messages.map(({ body }) => body.value)).toEqual([
      { password: SECRET },
      { token: 'aB3dE5gH7j' },
      { last: 1 },
    ]);
    expect(await allShown(trace)).not.toMatch(/Zq81kTr0pLm4x|aB3dE5gH7j/);
  });

  test('that is compressed has pieces with no bytes', async () => {
    const { trace, send } = await opened({ 'content-encoding': 'gzip' }, 'first');

    await send('second');

    expect(trace.filter({ stream: {} }).messages.map(({ raw }) => raw.length)).toEqual([0]);
  });
});
