import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import zlib from 'node:zlib';
import 'choreo-rehearsal/jest';
import {
  bodiesOf,
  event,
  eventsThrough,
  flood,
  framesOf,
  intercept,
  listen,
  subscribe,
  trickle,
  until,
} from './peers';

const VARIED = Buffer.from(
  [
    '\ufeffdata: first\n\n',
    ': heartbeat\n',
    'retry: 10\n\n',
    'event: preço\r\nid: 7\r\nretry: 500\r\ndata: {"maçã":"🍎"}\r\n\r\n',
    'data:one\r: inside\rdata:  two\rdata\r\r',
    '\n\nunknown: field\ndata\n\n',
    'data: never ended',
  ].join(''),
);

const ENCODERS = {
  gzip: () => zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH }),
  deflate: () => zlib.createDeflate({ flush: zlib.constants.Z_SYNC_FLUSH }),
  br: () => zlib.createBrotliCompress({ flush: zlib.constants.BROTLI_OPERATION_FLUSH }),
};

describe('server-sent events through an interceptor', () => {
  test('the head is recorded as it passes, and an idle stream is settled', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    await interceptor.trace.settled();
    expect(interceptor.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'response']);

    service.write(event('{"price":3}'));
    await caller.first(1);
    await interceptor.trace.settled();
    const [request, , frame] = interceptor.trace.messages;
    expect(frame.stream).toBe(request);
    expect([frame.kind, frame.from, frame.to, frame.body.value]).toEqual([
      'event',
      request.to,
      'screen',
      { price: 3 },
    ]);
  });

  describe.each([
    ['no fault', () => {}],
    ['a fault that chooses none', (interceptor) => interceptor.on({ body: 'other' }).drop()],
  ])('with %s', (_name, before) => {
    test.each([
      ['at once', (service) => service.write(VARIED)],
      ['a byte at a time', (service) => trickle(service, VARIED)],
    ])('every way to write events passes byte for byte, sent %s', async (_how, send) => {
      const { interceptor, caller, service } = await eventsThrough({ before });
      await send(service);
      service.addTrailers({ 'x-count': '4' });
      service.end();

      expect(await caller.closed).toBe('whole');
      expect(caller.bytes()).toEqual(VARIED);
      expect(caller.response.trailers).toEqual({ 'x-count': '4' });
      expect(framesOf(interceptor).map(({ body, headers }) => [body?.value, { ...headers }])).toEqual([
        ['first', {}],
        [{ maçã: '🍎' }, { event: 'preço', id: '7', retry: '500' }],
        ['one\n two\n', {}],
        ['', {}],
        [undefined, {}],
      ]);
    });

    test('a heartbeat, and an event that ends in CR, wait for nothing more', async () => {
      const { interceptor, caller, service } = await eventsThrough({ before });
      for (const text of [': alive\n', 'data: 1\r\r']) {
        service.write(text);
        await until(() => String(caller.bytes()).endsWith(text));
      }
      expect(bodiesOf(interceptor)).toEqual([1]);
    });
  });

  describe.each(Object.keys(ENCODERS))('compressed with %s', (coding) => {
    async function compressedThrough(before?) {
      const through = await eventsThrough({ headers: { 'content-encoding': coding }, before });
      const [encoder, sent] = [ENCODERS[coding](), []];
      encoder.on('data', (chunk) => sent.push(chunk)).pipe(through.service);
      return { ...through, encoder, sent };
    }

    test('the bytes pass as they came, and the events are recorded as they pass', async () => {
      const { interceptor, caller, encoder, sent } = await compressedThrough();
      encoder.write(event('a', 'b'));
      await caller.first(2);
      expect(bodiesOf(interceptor)).toEqual(['a', 'b']);
      encoder.end(event('c'));
      expect(await caller.closed).toBe('whole');
      expect(caller.bytes()).toEqual(Buffer.concat(sent));
      expect(bodiesOf(interceptor)).toEqual(['a', 'b', 'c']);
    });

    test('a fault that was set before it opened is applied', async () => {
      const { interceptor, caller, encoder } = await compressedThrough((one) => one.on({ body: 'b' }).drop());
      encoder.write(event('a', 'b', 'c'));
      expect(await caller.first(2)).toEqual(['a', 'c']);
      encoder.end();
      expect(await caller.closed).toBe('whole');
      const decode = coding === 'br' ? zlib.brotliDecompressSync : zlib.unzipSync;
      expect(String(decode(caller.bytes()))).toBe(event('a', 'c'));
      interceptor.verify();
    });

    test('the events before a cut arrive', async () => {
      const { caller, encoder } = await compressedThrough((one) => one.on({ body: 'b' }).cut());
      encoder.write(event('a', 'b'));
      expect([await caller.closed, await caller.first(1)]).toEqual(['broken', ['a']]);
    });

    test('a fault that was set later is refused by verify()', async () => {
      const { interceptor, caller, encoder } = await compressedThrough();
      interceptor.on({ body: 'b' }).drop();
      encoder.write(event('a', 'b'));
      expect(await caller.first(2)).toEqual(['a', 'b']);
      expect(() => interceptor.verify()).toThrow(
        'compressed as a whole, so a fault on its frames must be set before',
      );
    });
  });

  test.each([
    ['zstd', 'it is not supported'],
    ['gzip', 'incorrect header check'],
  ])('what cannot be read as %s passes, and the trace says so', async (coding, problem) => {
    const { interceptor, caller, service } = await eventsThrough({ headers: { 'content-encoding': coding } });
    service.write('not that');
    await until(() => caller.bytes().length > 0);
    service.end(' at all');
    await caller.closed;
    expect(String(caller.bytes())).toBe('not that at all');
    expect(framesOf(interceptor).map(({ violations }) => violations[0].message)).toEqual([
      expect.stringContaining(problem),
    ]);
  });

  test('a stream that states its length keeps it, unless a fault awaits its events', async () => {
    const url = await listen(
      http.createServer((_request, response) =>
        response.setHeader('content-type', 'text/event-stream').end(event('a', 'b')),
      ),
    );
    const interceptor = await intercept(url);
    expect((await subscribe(interceptor.url)).response.headers['content-length']).toBe('18');
    await interceptor.trace.waitFor({ body: 'b' });
    interceptor.on({ body: 'a' }).duplicate();
    const caller = await subscribe(interceptor.url);
    expect([await caller.closed, await caller.first(3)]).toEqual(['whole', ['a', 'a', 'b']]);
  });

  test('over HTTP/2 a cut ends only its own stream', async () => {
    const server = http2.createServer((request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(event('a', request.url)),
    );
    const interceptor = await intercept(await listen(server));
    interceptor.on({ body: '/cut' }).cut();
    const session = http2.connect(interceptor.url);
    const read = async (path) => {
      const stream = session.request({ ':path': path }).on('error', () => {});
      let text = '';
      await new Promise((resolve) => stream.on('data', (chunk) => (text += chunk)).on('close', resolve));
      return [text, stream.rstCode !== 0];
    };
    try {
      expect(await read('/cut')).toEqual([event('a'), true]);
      expect(await read('/whole')).toEqual([event('a', '/whole'), false]);
    } finally {
      session.destroy();
    }
    expect(bodiesOf(interceptor)).toEqual(['a', '/cut', 'a', '/whole']);
  });

  test('an event past the limit passes and is recorded in part', async () => {
    const { interceptor, caller, service } = await eventsThrough({ limits: { maxBodyBytes: 8 } });
    const texts = ['abcdefgh', 'abcdefghi', 'x'.repeat(500_000), 'small'];
    service.write(event(...texts));
    expect(await caller.first(4)).toEqual(texts);
    expect(bodiesOf(interceptor)).toEqual(texts.map((text) => text.slice(0, 8)));
    expect(framesOf(interceptor).map(({ note }) => /limits.maxBodyBytes/.test(note))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  test.each([
    ['the caller reads nothing', ({ caller }) => caller.response.pause()],
    ['a frame is held', ({ interceptor }) => interceptor.on({ stream: {} }, { nth: 1 }).hold()],
  ])('the service has to wait while %s', async (_name, block) => {
    const through = await eventsThrough();
    block(through);
    const most = 200 * 2 ** 20;
    expect(await flood(through.service, event('x'.repeat(2 ** 16)), most)).toBeLessThan(most / 4);
  });

  test('a service that breaks off is seen to, after the events that were on their way', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    interceptor.on({ body: 'a' }).delay(50);
    service.write(event('a', 'b'), () => service.destroy());
    expect([await caller.closed, await caller.first(2)]).toEqual(['broken', ['a', 'b']]);
  });

  test('a caller that resets is seen to, and what was held for it is in flight no more', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    const hold = interceptor.on({ stream: {} }).hold();
    service.write(event('a'));
    const held = await hold.fired();
    caller.request.socket.resetAndDestroy();
    await once(service, 'close');
    await interceptor.trace.settled();
    expect(held.outcome).toBe('aborted');
  });

  test('a caller that closes its connection is seen to', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    caller.request.destroy();
    await once(service, 'close');
    expect(interceptor.trace.messages.map(({ outcome }) => outcome)).toEqual(['delivered', 'delivered']);
  });

  test('a service that resets its connection is seen to', async () => {
    const { caller, service } = await eventsThrough();
    const failure = once(caller.request.socket, 'error');
    service.socket.resetAndDestroy();
    expect((await failure)[0].code).toBe('ECONNRESET');
  });

  test('it outlives a reset, and stop() closes both sides', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    interceptor.reset();
    service.write(event('later'));
    await caller.first(1);
    expect(interceptor.trace.messages.map(({ body }) => body.value)).toEqual(['later']);
    await Promise.all([interceptor.stop(), once(service, 'close')]);
    expect(await caller.closed).toBe('broken');
  });
});
