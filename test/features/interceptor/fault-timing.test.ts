import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect2, intercepting, RawPeer, rawService, serve } from '../transport/wire';
import { GET, OK, wired } from './wired';

const UPLOAD = 'POST /old HTTP/1.1\r\nHost: shop\r\nContent-Length: 2\r\n\r\n';

test('an earlier call that is merely slow overtakes nothing', async () => {
  const { interceptor, service, target } = await wired(GET);
  const fault = interceptor.on({ url: '/second' }).reorder({ within: 400 });
  RawPeer.to(interceptor.url).send(GET.replace('/', '/second'));
  await interceptor.trace.waitFor({ url: '/second' });

  service.send(OK);
  await target.next();

  expect(fault.messages).toEqual([]);
  expect(() => interceptor.verify()).toThrow('never fired');
});

test("an upload that spans a reset does not use up the next test's fault", async () => {
  const interceptor = await intercepting(
    await serve((request, reply) => request.resume().on('end', () => reply.end('ok'))),
  );
  interceptor.on({ url: '/other' }).drop();
  const caller = RawPeer.to(interceptor.url).send(`${UPLOAD}a`);
  await interceptor.trace.waitFor({ url: '/old' });
  interceptor.reset();
  interceptor.on({}, { nth: 1 }).drop();

  await caller.send('b').until('\r\n\r\nok');

  await expect(fetch(interceptor.url)).rejects.toThrow('fetch failed');
});

test('a slow request that a mutant drops leaves nothing in the trace', async () => {
  const interceptor = await intercepting((await rawService()).url);
  interceptor.on({}).sabotage({ kind: 'drop' });
  const caller = RawPeer.to(interceptor.url).send(`${UPLOAD}a`);
  await sleep(100);

  await caller.send('b').ended;

  expect(interceptor.trace.messages).toEqual([]);
});

test.each([300_000, 8_000_000])(
  'a reply of %i bytes to a caller that gave up in a delay is settled',
  async (size) => {
    const interceptor = await intercepting(await serve((_request, reply) => reply.end(Buffer.alloc(size))));
    const hold = interceptor.on({}).hold();
    const request = http.get(interceptor.url).on('error', () => undefined);
    await hold.fired();
    request.destroy();
    await sleep(50);

    hold.release();
    await interceptor.trace.settled();

    expect(interceptor.trace.messages.map(({ outcome }) => outcome)).toEqual(['delivered', 'aborted']);
  },
);

test('an HTTP/2 caller that leaves before its service has said a word is settled', async () => {
  const target = await rawService();
  const interceptor = await intercepting(target.url);
  const session = connect2(interceptor.url);
  session.request({ ':path': '/' }).on('error', () => undefined);
  await target.next();

  session.destroy();
  await interceptor.trace.settled();

  expect(interceptor.trace.messages.map(({ outcome }) => outcome)).toEqual(['aborted']);
});

test('a reply that waited for a copy gets no fault after a stop', async () => {
  const service = new EventEmitter();
  let calls = 0;
  const interceptor = await intercepting(
    await serve((_request, reply) => (calls++ === 0 ? reply.end('ok') : service.emit('copy'))),
  );
  interceptor.on({}).duplicate();
  const delay = interceptor.on({ status: 200 }).delay(60_000);
  RawPeer.to(interceptor.url).send(GET);
  await once(service, 'copy');

  await interceptor.stop();
  await interceptor.trace.settled();

  expect(delay.messages).toEqual([]);
});

test.each(['200 O\x01K', '200 OK\r\nX-Tag: a\x01b'])(
  'the head %j, which cannot be written again, is a 502',
  async (head) => {
    const { caller, service } = await wired(GET);

    service.send(`HTTP/1.1 ${head}\r\nContent-Length: 0\r\n\r\n`);

    expect(await caller.until('cannot be written again')).toMatch(/^HTTP\/1.1 502 Bad Gateway\r\n/);
  },
);
