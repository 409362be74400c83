import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import 'choreo-rehearsal/jest';
import { intercepting, listen, RawPeer, serve } from '../transport/wire';
import { GET, OK, wired } from './wired';

describe.each([false, true])('past the limit, with a fault in wait: %s', (hasFault) => {
  const PIECE = Buffer.alloc(2 ** 20, 'abc');
  const PIECES = 96;
  const DIGEST = Array(PIECES)
    .fill(PIECE)
    .reduce((hash, piece) => hash.update(piece), createHash('sha1'))
    .digest('hex');

  /** Writes as fast as the other end lets it, and says how many pieces that has been. */
  function pour(to: http.OutgoingMessage): () => number {
    let count = 0;
    void (async () => {
      for (; count < PIECES; count++) if (!to.write(PIECE)) await once(to, 'drain');
      to.end();
    })();
    return () => count;
  }

  test.each(['upload', 'download'])(
    'an %s waits for its reader, arrives whole and is kept in part',
    async (way) => {
      const server = http.createServer();
      const url = await listen(server);
      const interceptor = await intercepting(url, { limits: { maxBodyBytes: 100_000 } });
      if (hasFault) for (const kind of ['request', 'response'] as const) interceptor.on({ kind }).delay(1);
      const request = http.request(interceptor.url, { method: 'POST', agent: false });
      const replied = once(request, 'response');
      const uploaded = way === 'upload' ? pour(request) : void request.end();
      const pair = await once(server, 'request');
      const poured = uploaded ?? pour(pair[1]);
      const reader = uploaded ? pair[0] : (await replied)[0];

      await sleep(400);
      expect(poured()).toBeLessThan(PIECES / 2);
      const hash = createHash('sha1');
      for await (const piece of reader) hash.update(piece);
      if (uploaded) pair[1].end();
      await interceptor.trace.settled({ quietFor: 0 });

      expect(hash.digest('hex')).toBe(DIGEST);
      const kept = interceptor.trace.messages[uploaded ? 0 : 1];
      expect(kept).toMatchObject({
        outcome: 'delivered',
        note: expect.stringContaining('limits.maxBodyBytes'),
      });
      expect(kept?.raw.equals(PIECE.subarray(0, 100_000))).toBe(true);
    },
  );
});

test('a fault that needs all of a body that is too large says so, and the body passes', async () => {
  const url = await serve(async (request, response) => response.end(await text(request)));
  const interceptor = await intercepting(url, { limits: { maxBodyBytes: 10 } });
  interceptor.on({ kind: 'request' }).alter('a', 2);
  const body = JSON.stringify({ a: 1, b: 'more than ten' });

  const reply = await fetch(interceptor.url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json' },
  });

  expect(await reply.text()).toBe(body);
  expect(() => interceptor.verify()).toThrow('larger than 10 bytes');
  expect(interceptor.trace.messages[0]?.violations).toEqual([]);
});

test('an early reply passes, and the rest of the request follows it into the trace', async () => {
  const { interceptor, caller, service } = await wired(
    'PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\nab',
  );
  service.send(OK);
  await caller.until('ok');

  caller.send('cd');

  await service.until('abcd');
  expect(interceptor.trace.messages.map(({ raw }) => String(raw))).toEqual(['abcd', 'ok']);
});

test('so does one from a service that then closes on an upload that is still coming', async () => {
  const url = await serve(({ socket }) => socket.write(OK, () => socket.destroy()));
  const interceptor = await intercepting(url);

  for (let round = 0; round < 10; round++) {
    const caller = RawPeer.to(interceptor.url).send(
      'PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n',
    );
    caller.socket.write(Buffer.alloc(8 * 2 ** 20));
    await caller.ended;
  }

  expect(interceptor).toHaveMessage({ status: 200, body: 'ok' }, 10);
});

test('a reply that trickles on is not held for ever by a fault that waits for another', async () => {
  const interceptor = await intercepting(await serve((_, response) => response.write('{"tick":1}\n')));
  interceptor.on({ status: 500 }).drop();

  expect(await RawPeer.to(interceptor.url).send(GET).until('tick')).toMatch(/^HTTP\/1.1 200/);
});
