import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Interceptor, UsageError } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { event, eventsThrough, framesOf, socketThrough } from './peers';

// Each repeats the one before, so a compressed one cannot be read without it.
const padding = randomBytes(20).toString('hex');
const numbered = (n) => JSON.stringify({ n, padding });

function numberOf(text) {
  const { n, ...rest } = JSON.parse(text);
  expect(rest).toEqual({ padding });
  return n;
}

async function socketWay(sender, receiver, perMessageDeflate) {
  const ends = await socketThrough({ ws: { perMessageDeflate } });
  return {
    interceptor: ends.interceptor,
    send: (...numbers) => ends[sender].send(...numbers.map(numbered)),
    received: () => ends[receiver].received.map(numberOf),
    end: () => ends[sender].socket.close(1000),
    closed: ends[receiver].closed.then(([code]) => (code === 1000 ? 'whole' : 'broken')),
  };
}

async function eventWay() {
  const { interceptor, caller, service } = await eventsThrough();
  return {
    interceptor,
    send: (...numbers) => service.write(event(...numbers.map(numbered))),
    received: () => caller.events.map(({ data }) => numberOf(data)),
    end: () => service.end(),
    closed: caller.closed,
  };
}

const fates = (interceptor) =>
  framesOf(interceptor).map(({ body, outcome, injected }) => [body.value.n, outcome, ...injected].join(' '));

describe.each([
  ['server-sent events', eventWay],
  ['a WebSocket from its caller', () => socketWay('caller', 'service', false)],
  ['a WebSocket from its service', () => socketWay('service', 'caller', false)],
  ['a compressed WebSocket from its caller', () => socketWay('caller', 'service', { threshold: 0 })],
  ['a compressed WebSocket from its service', () => socketWay('service', 'caller', { threshold: 0 })],
])('faults on %s', (_name, open) => {
  let way;
  let interceptor;
  const on = (n) => interceptor.on({ stream: {}, body: { n } });

  beforeEach(async () => {
    way = await open();
    interceptor = way.interceptor;
  });

  async function passed(...numbers) {
    way.send(...numbers);
    way.end();
    expect(await way.closed).toBe('whole');
    await interceptor.trace.settled({ quietFor: 0 });
    return way.received();
  }

  test('drop', async () => {
    interceptor.on({ stream: {} }, { nth: 1 }).drop();
    expect(await passed(1, 2, 3)).toEqual([2, 3]);
    expect(fates(interceptor)).toEqual(['1 dropped drop', '2 delivered', '3 delivered']);
    interceptor.verify();
  });

  test('duplicate', async () => {
    on(2).duplicate(2);
    expect(await passed(1, 2, 3)).toEqual([1, 2, 2, 2, 3]);
    expect(fates(interceptor)).toEqual([
      '1 delivered',
      ...Array(3).fill('2 delivered duplicate'),
      '3 delivered',
    ]);
  });

  test('alter', async () => {
    on(1).alter('n', (n) => n + 10);
    expect(await passed(1, 2)).toEqual([11, 2]);
    expect(fates(interceptor)).toEqual(['11 delivered alter', '2 delivered']);
  });

  test('an alteration that cannot be made is reported once, and the frames pass', async () => {
    interceptor.on({ stream: {} }).alter('number', 0);
    expect(await passed(1, 2)).toEqual([1, 2]);
    expect(() => interceptor.verify()).toThrow(/^(?!(.*no field){2}).*a frame of GET.*no field "number"/s);
  });

  test('the frames behind a delayed one keep their order, and so does the end', async () => {
    on(1).delay(80);
    on(2).delay(1);
    const began = performance.now();
    expect(await passed(1, 2, 3)).toEqual([1, 2, 3]);
    expect(performance.now() - began).toBeGreaterThan(75);
  });

  test('hold', async () => {
    const hold = on(2).hold();
    way.send(1, 2, 3);
    await interceptor.trace.waitFor({ body: { n: 3 } });
    await expect(interceptor.trace.settled({ timeout: 100 })).rejects.toThrow('Still in flight');
    expect(way.received()).toEqual([1]);
    expect(fates(interceptor)).toEqual(['1 delivered', '2 pending hold', '3 pending']);
    hold.release();
    expect(await passed(4)).toEqual([1, 2, 3, 4]);
    expect(fates(interceptor)).toEqual(['1 delivered', '2 delivered hold', '3 delivered', '4 delivered']);
  });

  test('at a reset, a held frame and those behind it go no further, and the stream goes on', async () => {
    on(1).hold();
    way.send(1, 2);
    await interceptor.trace.waitFor({ body: { n: 2 } });
    interceptor.reset();
    expect(await passed(3)).toEqual([3]);
    expect(fates(interceptor)).toEqual(['3 delivered']);
  });

  test('reorder lets just the next frame overtake', async () => {
    on(1).reorder();
    expect(await passed(1, 2, 3)).toEqual([2, 1, 3]);
    expect(fates(interceptor)).toEqual(['1 delivered reorder', '2 delivered', '3 delivered']);
    interceptor.verify();
  });

  test('reorder behind a chosen frame', async () => {
    on(1).reorder({ behind: { body: { n: 3 } } });
    expect(await passed(1, 2, 3, 4)).toEqual([2, 3, 1, 4]);
  });

  test('a frame that nothing overtakes still arrives before the end, and its fault has not fired', async () => {
    on(2).reorder({ within: 50 });
    expect(await passed(1, 2)).toEqual([1, 2]);
    expect(() => interceptor.verify()).toThrow('never fired');
  });

  test('cut', async () => {
    on(2).cut();
    way.send(1, 2, 3);
    expect([await way.closed, way.received()]).toEqual(['broken', [1]]);
    expect(fates(interceptor)).toEqual(['1 delivered', '2 dropped cut']);
  });

  test('a cut waits for the frames before it, and those behind it never arrive', async () => {
    const hold = on(1).hold();
    on(2).cut();
    way.send(1, 2, 3);
    await interceptor.trace.waitFor({ body: { n: 3 } });
    hold.release();
    expect([await way.closed, way.received()]).toEqual(['broken', [1]]);
    expect(fates(interceptor)).toEqual(['1 delivered hold', '2 dropped cut', '3 aborted']);
  });
});

describe('faults on frames', () => {
  test('a frame in the other direction overtakes nothing, and a hold leaves that direction free', async () => {
    const { interceptor, caller, service } = await socketThrough();
    const reordering = interceptor.on({ body: 'a' }).reorder({ within: 60_000 });
    interceptor.on({ body: 'b' }).hold();
    caller.send('a', 'b');
    await interceptor.trace.waitFor({ body: 'b' });
    service.send('x');
    await caller.first(1);
    expect([service.received, reordering.messages]).toEqual([[], []]);
  });

  test('a ping inside a message is answered while a fault waits for the whole of it', async () => {
    const { interceptor, caller, service } = await socketThrough();
    interceptor.on({ stream: {} }).alter((text) => text.toUpperCase());
    caller.socket.send('he', { fin: false });
    caller.socket.ping();
    await once(caller.socket, 'pong');
    caller.socket.send('llo');
    expect(await service.first(1)).toEqual(['HELLO']);
  });

  test('an altered frame keeps its form', async () => {
    const { interceptor, caller, service } = await socketThrough();
    const changes = [
      (old) => ({ ...old, n: 2 }),
      (old) => old.reverse(),
      () => 'new',
      () => '{broken',
      () => 'x'.repeat(70_000),
    ];
    interceptor.on({ stream: {} }).alter((old) => changes.shift()(old));
    service.send('{"id":12345678901234567890,"n":1}', Buffer.of(1, 2), '"quoted"', '{}', 'short');
    expect(await caller.first(5)).toEqual([
      '{"id":12345678901234567890,"n":2}',
      Buffer.of(2, 1),
      '"new"',
      '{broken',
      'x'.repeat(70_000),
    ]);
  });

  test('an altered event keeps its fields, and its text cannot add one', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    interceptor.on({ headers: { event: 'note' } }).alter(() => 'a\n\nevent: other\rb');
    service.write('event: note\nid: 4\ndata: old\n\n');
    await caller.first(1);
    expect(caller.events).toEqual([{ event: 'note', id: '4', data: 'a\n\nevent: other\nb' }]);
  });

  test('a byte order mark stays at the start when the first event moves', async () => {
    const { interceptor, caller, service } = await eventsThrough();
    interceptor.on({ body: 'a' }).reorder();
    service.end(`\ufeff${event('a', 'b')}`);
    await caller.closed;
    expect(String(caller.bytes())).toBe(`\ufeff${event('b', 'a')}`);
  });

  test('a frame past the limit takes no fault, and is readable after one on a compressed stream', async () => {
    const ws = { perMessageDeflate: { threshold: 0 } };
    const { interceptor, caller, service } = await socketThrough({ ws, limits: { maxBodyBytes: 100 } });
    const large = padding + randomBytes(200_000).toString('hex');
    interceptor.on({ stream: {} }, { times: 2 }).drop();
    caller.send(padding, large, padding);
    expect(await service.first(2)).toEqual([large, padding]);
    expect(() => interceptor.verify()).toThrow('it is larger than limits.maxBodyBytes');
  });

  test.each([
    ['fail', (on) => on({ stream: {} }).fail(), '"fail" is not a fault for frames. Theirs are: delay, hold'],
    ['dropReply', (on) => on({ stream: {} }).dropReply(), '"drop-reply" is not a fault for frames'],
    ['misroute', (on) => on({ stream: {} }).misroute('x'), '"misroute" is not a fault for frames'],
    ['a cut of a request', (on) => on({ kind: 'request' }).cut(), 'Only a stream can be cut'],
    ['a cut of a reply', (on) => on({ status: 200 }).cut(), 'Only a stream can be cut'],
  ])('%s is refused where it is written', (_name, write, text) => {
    const attempt = () => write((pattern) => new Interceptor().on(pattern));
    expect(attempt).toThrow(UsageError);
    expect(attempt).toThrow(text);
  });
});
