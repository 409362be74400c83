import { once } from 'node:events';
import http2 from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { MockResponse, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { WebSocketServer } from 'ws';
import { issue } from '../transport/certificates';
import {
  bodiesOf,
  dial,
  event,
  eventsThrough,
  framesOf,
  intercept,
  listen,
  owned,
  socketThrough,
  subscribe,
  until,
} from './peers';

describe('over TLS', () => {
  const authority = issue('authority');
  const [tls, trust] = [issue('server', authority), { ca: authority.cert }];

  test('a WebSocket passes to a service that prefers HTTP/2', async () => {
    const server = http2.createSecureServer({ ...tls, allowHTTP1: true });
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket.on('error', () => {}).on('message', (data) => socket.send(`${data}!`)),
    );
    const target = (await listen(server)).replace('http', 'https');
    const interceptor = await intercept(target, { tls, targetTls: trust });
    interceptor.on({ body: 'last!' }).cut();
    const caller = await dial(interceptor.url, [], trust);
    caller.send('first', 'last');
    expect([await caller.closed, caller.received]).toEqual([[1006, ''], ['first!']]);
  });

  test('a mock serves a WebSocket, and events in HTTP/2', async () => {
    const mock = owned(await new RSMock('feed', undefined, { tls }).start());
    mock.returnFor('GET /', new MockResponse().replyWithStream('a', 'b'));
    expect(await (await dial(mock.url, [], trust)).first(2)).toEqual(['a', 'b']);

    const { origin, pathname } = new URL(mock.url);
    const session = http2.connect(origin, trust);
    const chunks = await session
      .request({ ':path': pathname })
      .toArray()
      .finally(() => session.destroy());
    expect(chunks.join('')).toBe(event('a', 'b'));
  });
});

test("frames pass, late ones too, while jest's timers are fake", async () => {
  const mock = owned(await new RSMock('feed').start());
  mock.returnFor(
    'GET /',
    new MockResponse()
      .replyWithStream('a', new MockResponse().replyWith('b').withDelay(5))
      .with({ compress: 'gzip' }),
  );
  const interceptor = await intercept(mock);
  interceptor.on({ body: 'a' }).delay(5);
  jest.useFakeTimers();
  try {
    const caller = await subscribe(interceptor.url);
    expect([await caller.closed, await caller.first(2)]).toEqual(['whole', ['a', 'b']]);
  } finally {
    jest.useRealTimers();
  }
});

test('more delayed frames than may wait at once all arrive, in order', async () => {
  const { interceptor, caller, service } = await eventsThrough();
  const numbers = Array.from({ length: 25_000 }, (_, index) => String(index));
  interceptor.on({ stream: {} }).delay(200);
  service.end(event(...numbers));
  expect(await caller.closed).toBe('whole');
  expect((await caller.first(numbers.length)).join()).toBe(numbers.join());
  expect(interceptor.trace.inFlight).toEqual([]);
}, 60_000);

test('a fault that is set in the middle of a frame begins with the next', async () => {
  const { interceptor, caller, service } = await eventsThrough();
  service.write('data: be');
  await until(() => caller.bytes().length > 0);
  interceptor.on({ stream: {} }, { nth: 1 }).drop();
  service.write(`gun\n\n${event('next', 'last')}`);
  expect(await caller.first(2)).toEqual(['begun', 'last']);
});

test('a frame that is let go waits for the end of one too large to keep back', async () => {
  const { interceptor, caller, service } = await eventsThrough({ limits: { maxBodyBytes: 8 } });
  const reordering = interceptor
    .on({ body: 'a' })
    .reorder({ behind: { kind: 'request', url: '/other' }, within: 60_000 });
  const large = 'x'.repeat(100_000);
  service.write(`${event('a')}data: ${large}`);
  await until(() => caller.bytes().length > large.length);
  await subscribe(`${interceptor.url}/other`);
  await reordering.fired();
  service.write('\n\n');
  expect(await caller.first(2)).toEqual([large, 'a']);
});

test('a held frame still arrives when its sender has gone', async () => {
  const { interceptor, caller, service } = await socketThrough();
  const hold = interceptor.on({ stream: {} }).hold();
  caller.send('last words');
  await hold.fired();
  caller.socket.terminate();
  await caller.closed;
  hold.release();
  expect([await service.closed, service.received]).toEqual([[1006, ''], ['last words']]);
});

test('two streams of one operation keep their frames apart', async () => {
  const { interceptor, caller, service } = await socketThrough();
  const other = await dial(`${interceptor.url}/chat`);
  const [first, second] = interceptor.trace.filter({ kind: 'request' }).messages;
  interceptor.on({ stream: second }).drop();
  other.send('lost');
  await interceptor.trace.waitFor({ body: 'lost' });
  caller.send('kept');
  await once(service.socket, 'message');
  expect(bodiesOf(interceptor)).toEqual(['lost', 'kept']);
  expect(framesOf(interceptor).map(({ stream, outcome }) => [stream.id, outcome])).toEqual([
    [second.id, 'dropped'],
    [first.id, 'delivered'],
  ]);
});

test('the head of a stream cannot be altered, and verify() says what can', async () => {
  const before = (interceptor) => interceptor.on({ kind: 'response' }).alter(() => 'other');
  const { interceptor, caller, service } = await eventsThrough({ before });
  service.write(event('a'));
  expect(await caller.first(1)).toEqual(['a']);
  expect(() => interceptor.verify()).toThrow('Alter its frames');
});

test('a frame of another stream overtakes nothing', async () => {
  const { interceptor, caller, service } = await socketThrough();
  const other = await dial(`${interceptor.url}/chat`);
  interceptor.on({ body: 'a' }).reorder({ within: 60_000 });
  caller.send('a');
  await interceptor.trace.waitFor({ body: 'a' });
  other.send('x');
  await interceptor.trace.waitFor({ body: 'x' });
  caller.send('b');
  expect(await service.first(2)).toEqual(['b', 'a']);
});

test('the events that were still unread when their service broke off are not lost', async () => {
  const { interceptor, caller, service } = await eventsThrough();
  const hold = interceptor.on({ stream: {} }, { nth: 1 }).hold();
  service.write(event('x'.repeat(2 ** 21)));
  await hold.fired();
  for (const letter of 'abcdefgh') await new Promise((resolve) => service.write(event(letter), resolve));
  service.destroy();
  await sleep(100);
  hold.release();
  expect(await caller.closed).toBe('broken');
  expect(caller.events.slice(1).map(({ data }) => data)).toEqual([...'abcdefgh']);
});
