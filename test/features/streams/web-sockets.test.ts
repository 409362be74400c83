import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import zlib from 'node:zlib';
import 'choreo-rehearsal/jest';
import { Sender } from 'ws';
import {
  bareSocketThrough,
  bodiesOf,
  dial,
  flood,
  framesOf,
  intercept,
  socketService,
  socketThrough,
  trickle,
  until,
} from './peers';

function fragment(opcode, data, options = {}) {
  return Buffer.concat(Sender.frame(Buffer.from(data), { opcode, fin: true, ...options }));
}

describe('a WebSocket through an interceptor', () => {
  test('each message is recorded as a frame of the request that opened it', async () => {
    const { interceptor, caller, service } = await socketThrough();
    caller.send('{"join":"kitchen"}');
    await service.first(1);
    service.send('welcome', Buffer.of(1, 2, 255), Buffer.from('{"as":"bytes"}'), Buffer.from('7'), '');
    await caller.first(5);

    const [request, reply, ...frames] = interceptor.trace.messages;
    expect([request.kind, reply.status, reply.answers]).toEqual(['request', 101, request]);
    expect(bodiesOf(interceptor)).toEqual([
      { join: 'kitchen' },
      'welcome',
      Buffer.of(1, 2, 255),
      { as: 'bytes' },
      Buffer.from('7'),
      '',
    ]);
    expect(frames.map(({ from }) => from)).toEqual(['screen', ...Array(5).fill(request.to)]);
    expect(frames[1].to).toBe('screen');
    expect(String(frames[0].raw)).toBe('{"join":"kitchen"}');
    for (const frame of frames) {
      expect([frame.kind, frame.operation, frame.outcome]).toEqual(['event', 'GET /chat', 'delivered']);
      expect(frame.stream).toBe(request);
    }
    await interceptor.trace.settled();
    expect(interceptor.trace.inFlight).toEqual([]);
  });

  test('subprotocols, pings, close codes and reasons pass', async () => {
    const ws = { handleProtocols: (offered) => [...offered].at(-1) };
    const { interceptor, caller, service } = await socketThrough({ ws, protocols: ['v1', 'v2'] });
    expect(caller.socket.protocol).toBe('v2');
    caller.socket.ping('there?');
    expect(String((await once(caller.socket, 'pong'))[0])).toBe('there?');
    service.socket.close(4321, 'adeus, até já');
    expect(await caller.closed).toEqual([4321, 'adeus, até já']);
    expect(await service.closed).toEqual([4321, 'adeus, até já']);
    expect(framesOf(interceptor)).toEqual([]);
  });

  test.each([
    ['shared', {}],
    ['not shared', { serverNoContextTakeover: true, clientNoContextTakeover: true }],
  ])('compressed messages are recorded uncompressed, with their context %s', async (_name, settings) => {
    const { interceptor, caller, service } = await socketThrough({
      ws: { perMessageDeflate: { threshold: 0, ...settings } },
    });
    const noise = randomBytes(9000).toString('hex');
    const texts = [`a${noise}`, `b${noise}`, 'x'.repeat(300_000), `c${noise}`, ''];
    expect(caller.socket.extensions).toContain('permessage-deflate');
    caller.send(...texts);
    expect(await service.first(5)).toEqual(texts);
    service.send(...texts);
    expect(await caller.first(5)).toEqual(texts);
    expect(bodiesOf(interceptor)).toEqual([...texts, ...texts]);
  });

  test('a compressed message may end its deflate stream, and the next still refer to it', async () => {
    const { interceptor, service } = await bareSocketThrough({ extensions: 'permessage-deflate' });
    const text = 'the same words again';
    service.socket.write(
      fragment(1, Buffer.concat([zlib.deflateRawSync(text), Buffer.of(0)]), { rsv1: true }),
    );
    service.socket.write(
      fragment(1, zlib.deflateRawSync(text, { dictionary: Buffer.from(text) }), { rsv1: true }),
    );
    await interceptor.trace.waitFor({ stream: {} }, { count: 2 });
    expect(bodiesOf(interceptor)).toEqual([text, text]);
  });

  test.each([
    ['no fault', () => {}],
    ['a fault that chooses none', (interceptor) => interceptor.on({ body: 'other' }).drop()],
  ])('with %s, masked fragments pass byte for byte and are one frame', async (_name, arm) => {
    const { interceptor, caller, service } = await bareSocketThrough();
    arm(interceptor);
    const word = Buffer.from('maçã');
    const bytes = Buffer.concat([
      fragment(9, 'ping', { mask: true }),
      fragment(1, word.subarray(0, 3), { mask: true, fin: false }),
      fragment(0, '', { mask: true, fin: false }),
      fragment(0, word.subarray(3), { mask: true }),
      fragment(1, 'z'.repeat(130), { mask: true }),
    ]);
    await trickle(caller.socket, bytes);
    await until(() => service.bytes.length >= bytes.length);
    expect(service.bytes).toEqual(bytes);
    expect(bodiesOf(interceptor)).toEqual(['maçã', 'z'.repeat(130)]);
  });

  test('the beginning of a message passes before its end has come', async () => {
    const { caller, service } = await bareSocketThrough();
    const bytes = Buffer.concat([
      fragment(2, 'ab', { fin: false }),
      fragment(9, ''),
      fragment(0, 'cdef').subarray(0, 4),
    ]);
    service.socket.write(bytes);
    await until(() => caller.bytes.length >= bytes.length);
    expect(caller.bytes).toEqual(bytes);
  });

  test('a frame in the same packet as the 101 is not lost', async () => {
    const { interceptor, caller } = await bareSocketThrough({ early: fragment(1, 'hi') });
    await until(() => caller.bytes.length > 0);
    expect(caller.bytes).toEqual(fragment(1, 'hi'));
    expect(bodiesOf(interceptor)).toEqual(['hi']);
  });

  describe.each([
    ['caller', 'service'],
    ['service', 'caller'],
  ])('when the %s', (near, far) => {
    test('closes its half, the other half goes on', async () => {
      const ends = await bareSocketThrough();
      ends[near].socket.end(Buffer.of(0x81));
      await until(() => ends[far].events.length > 0);
      expect([ends[far].bytes, ends[far].events]).toEqual([Buffer.of(0x81), ['end']]);
      ends[far].socket.end(fragment(1, 'still here'));
      await until(() => ends[near].events.length > 0);
      expect([ends[near].bytes, ends[near].events]).toEqual([fragment(1, 'still here'), ['end']]);
    });

    test('resets the connection, the other side is reset', async () => {
      const ends = await bareSocketThrough();
      ends[near].socket.resetAndDestroy();
      await until(() => ends[far].events.length > 0);
      expect(ends[far].events).toEqual(['ECONNRESET']);
    });

    test('sends more than the other reads, it has to wait', async () => {
      const ends = await bareSocketThrough({ limits: { maxBodyBytes: 10 } });
      ends[far].socket.pause();
      const most = 200 * 2 ** 20;
      expect(await flood(ends[near].socket, fragment(2, Buffer.alloc(2 ** 18)), most)).toBeLessThan(most / 4);
    });
  });

  test.each([
    ['there is no opcode 3', fragment(3, 'x')],
    ['unknown extension', fragment(1, 'x', { rsv1: true })],
    ['a fragment continues no message', fragment(0, 'x')],
    ['a control frame is too long', fragment(9, 'x'.repeat(126))],
  ])('what is not WebSocket passes, and the trace says so: %s', async (problem, bad) => {
    const { interceptor, caller, service } = await bareSocketThrough();
    const bytes = Buffer.concat([fragment(1, 'good'), bad, fragment(1, 'unread')]);
    service.socket.write(bytes);
    await until(() => caller.bytes.length >= bytes.length);
    expect(caller.bytes).toEqual(bytes);
    const [good, unread, ...others] = framesOf(interceptor);
    expect([good.body.value, others]).toEqual(['good', []]);
    expect(unread.violations[0].message).toContain(problem);
  });

  test.each([false, { threshold: 0 }])(
    'a message past the limit passes and is recorded in part; compression: %j',
    async (perMessageDeflate) => {
      const { interceptor, caller, service } = await socketThrough({
        ws: { perMessageDeflate },
        limits: { maxBodyBytes: 8 },
      });
      const texts = ['12345678', '123456789', randomBytes(400_000).toString('hex'), 'small'];
      service.send(...texts);
      expect(await caller.first(4)).toEqual(texts);
      const frames = framesOf(interceptor);
      expect(frames.map(({ raw }) => String(raw))).toEqual(texts.map((text) => text.slice(0, 8)));
      expect(frames.map(({ note }) => /limits.maxBodyBytes/.test(note))).toEqual([false, true, true, false]);
    },
  );

  test('a handshake that the service refuses is an ordinary call', async () => {
    const { url } = await socketService({ verifyClient: () => false });
    const interceptor = await intercept(url);
    await expect(dial(interceptor.url)).rejects.toThrow('401');
    await interceptor.trace.settled();
    expect(interceptor.trace.messages.map(({ status }) => status)).toEqual([undefined, 401]);
  });

  test('it outlives a reset, and a frame belongs to the test in which it passes', async () => {
    const { interceptor, caller, service } = await socketThrough();
    service.send('before');
    await caller.first(1);
    interceptor.reset();
    interceptor.on({ body: 'lost' }).drop();
    service.send('lost', 'after');

    expect(await caller.first(2)).toEqual(['before', 'after']);
    expect(interceptor.trace.messages.map(({ body }) => body.value)).toEqual(['lost', 'after']);
    expect(interceptor.trace).toHaveMessage({ stream: { url: '/chat' }, body: 'after' });
  });

  test('stop() closes both sides', async () => {
    const { interceptor, caller, service } = await socketThrough();
    const hold = interceptor.on({ stream: {} }).hold();
    caller.send('held');
    await hold.fired();
    await interceptor.stop();
    expect([await caller.closed, await service.closed]).toEqual([
      [1006, ''],
      [1006, ''],
    ]);
    expect([service.received, interceptor.trace.inFlight]).toEqual([[], []]);
  });

  test('a frame that passes two interceptors of one trace is recorded once, with the faults of both', async () => {
    const { url, ends } = await socketService();
    const inner = await intercept(url);
    const outer = await intercept(inner.url, { trace: inner.trace });
    const caller = await dial(outer.url);
    inner.on({ body: 'b' }).drop();
    inner.on({ body: 'y' }).delay(1);
    outer.on({ body: 'y' }).alter(() => 'Y');
    caller.send('a', 'b', 'c');
    expect(await ends[0].first(2)).toEqual(['a', 'c']);
    ends[0].send('x', 'y');
    expect(await caller.first(2)).toEqual(['x', 'Y']);

    expect(
      framesOf(inner).map(({ body, outcome, injected }) => [body.value, outcome, ...injected].join(' ')),
    ).toEqual(['a delivered', 'b dropped drop', 'c delivered', 'x delivered', 'Y delivered delay alter']);
  });
});
