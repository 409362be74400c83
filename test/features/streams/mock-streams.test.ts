import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, EventMock, MockResponse, RSClient, RSMock, Service, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { bodiesOf, dial, framesOf, intercept, owned, subscribe, until } from './peers';

const TICKER = path.join(__dirname, 'fixtures/ticker.yaml');
const stream = (...frames) => new MockResponse().replyWithStream(...frames);
const frame = (value) => new MockResponse().replyWith(value);

async function mockOf(response, options = {}) {
  const mock = owned(await new RSMock('feed', undefined, options).start());
  mock.returnFor('GET /feed', response);
  return { mock, url: `${mock.url}/feed` };
}

const ENDS = { 1000: 'whole', 1001: 'whole' };

describe.each([
  ['server-sent events', subscribe],
  [
    'a WebSocket',
    async (url) => {
      const caller = await dial(url, [], { perMessageDeflate: { threshold: 0 } });
      const closed = caller.closed.then(([code]) => ENDS[code] ?? 'broken');
      return { ...caller, closed, request: { destroy: () => caller.socket.terminate() } };
    },
  ],
])('a mock serves %s', (_name, open) => {
  test('each caller gets the frames, and then the end', async () => {
    const { mock, url } = await mockOf(stream({ price: 1 }, 'two\nlines', [3]));
    for (const caller of [await open(url), await open(url)]) {
      expect(await caller.closed).toBe('whole');
      expect(await caller.first(3)).toEqual(['{"price":1}', 'two\nlines', '[3]']);
    }
    expect(mock).toHaveMessage(
      { from: 'feed', stream: { operation: 'GET /feed' }, mocked: true, body: { price: 1 } },
      2,
    );
    expect(framesOf(mock)).toHaveLength(6);
    mock.verify();
  });

  test('keepOpen() leaves it idle and settled, until a reset ends it', async () => {
    const { mock, url } = await mockOf(stream('a').keepOpen());
    const caller = await open(url);
    await caller.first(1);
    await mock.trace.settled();
    expect(await Promise.race([caller.closed, sleep(50, 'open')])).toBe('open');
    mock.reset();
    expect(await caller.closed).toBe('whole');
  });

  test('settled() waits for an entry that is due, but not for one that is far off', async () => {
    const { mock, url } = await mockOf(stream('a', frame('b').withDelay(400), frame('c').withDelay(60_000)));
    await open(url);
    await mock.trace.settled();
    expect(bodiesOf(mock)).toEqual(['a', 'b']);
  });

  test('stop() ends it', async () => {
    const { mock, url } = await mockOf(stream('a', frame('never').withDelay(60_000)));
    const caller = await open(url);
    await caller.first(1);
    await mock.stop();
    await caller.closed;
    expect(bodiesOf(mock)).toEqual(['a']);
  });

  test('frames come from functions, promises and generators, each in its time', async () => {
    let release;
    const { mock, url } = await mockOf(
      stream(
        (request) => request.query.sku,
        new Promise((resolve) => (release = resolve)),
        () => undefined,
        async function* () {
          yield 'c';
          yield frame('d').withDelay(20);
        },
        function* () {
          yield 'e';
        },
      ),
    );
    const caller = await open(`${url}?sku=a`);
    await mock.trace.settled();
    expect(await caller.first(1)).toEqual(['a']);
    release('b');
    expect(await caller.first(5)).toEqual(['a', 'b', 'c', 'd', 'e']);
    const [, , c, d] = framesOf(mock);
    expect(d.time - c.time).toBeGreaterThan(15);
  });

  test('dropConnection() among the frames breaks it off', async () => {
    const { mock, url } = await mockOf(stream('a', new MockResponse().dropConnection(), 'b'));
    const caller = await open(url);
    expect([await caller.closed, await caller.first(1), bodiesOf(mock)]).toEqual(['broken', ['a'], ['a']]);
  });

  test('a function that throws breaks it off, and fails verify()', async () => {
    const { mock, url } = await mockOf(stream('a', () => Promise.reject(new Error('out of prices'))));
    const caller = await open(url);
    expect([await caller.closed, await caller.first(1)]).toEqual(['broken', ['a']]);
    expect(() => mock.verify()).toThrow(/failed on #1 GET \/feed: out of prices/);
  });

  test('an endless generator waits for a slow caller, and is ended when that leaves', async () => {
    let [count, isEnded] = [0, false];
    const { url } = await mockOf(
      stream(function* () {
        try {
          for (; ; count++) yield 'x'.repeat(2 ** 18);
        } finally {
          isEnded = true;
        }
      }),
    );
    const caller = await open(url);
    (caller.socket ?? caller.response).pause();
    for (let seen = -1; seen !== count && count < 400; await sleep(300)) seen = count;
    expect(count).toBeLessThan(400);
    caller.request.destroy();
    await until(() => isEnded);
  });

  test('compressed', async () => {
    const { url } = await mockOf(stream('a'.repeat(5000)).keepOpen().with({ compress: 'gzip' }));
    const caller = await open(url);
    expect(await caller.first(1)).toEqual(['a'.repeat(5000)]);
    expect(caller.socket?.extensions ?? caller.response.headers['content-encoding']).toMatch(/deflate|gzip/);
  });

  test('a sequence can fail first, and stream for the caller that comes again', async () => {
    const { url } = await mockOf(
      new MockResponse().replyWithSequence(new MockResponse().dropConnection(), stream('a').keepOpen()),
    );
    await expect(open(url)).rejects.toThrow('socket hang up');
    const caller = await open(url);
    expect([await caller.first(1), await Promise.race([caller.closed, sleep(50, 'open')])]).toEqual([
      ['a'],
      'open',
    ]);
  });

  test('behind an interceptor of the same trace, a frame is recorded once, with its fault', async () => {
    const { mock, url } = await mockOf(stream('a', 'b'));
    const interceptor = await intercept(mock, { trace: mock.trace });
    interceptor.on({ body: 'a' }).drop();
    expect(await (await open(url.replace(mock.url, interceptor.url))).first(1)).toEqual(['b']);
    expect(framesOf(mock).map(({ outcome }) => outcome)).toEqual(['dropped', 'delivered']);
  });

  test('an interceptor with a trace of its own has the frames too, by either way', async () => {
    const { mock, url } = await mockOf(stream('a'));
    const interceptor = await intercept(mock);
    await (
      await open(url)
    ).closed;
    await (
      await open(`${interceptor.url}/feed`)
    ).closed;
    expect([bodiesOf(mock), bodiesOf(interceptor)]).toEqual([
      ['a', 'a'],
      ['a', 'a'],
    ]);
  });
});

describe('server-sent events from a mock', () => {
  test('a frame may have a name, an id and a retry time', async () => {
    const fields = { event: 'price', id: '7', retry: '500' };
    const { mock, url } = await mockOf(
      stream(frame({ price: 1 }).withHeaders(fields), 'plain').withHeaders({ 'X-Feed': 'a' }),
    );
    const response = await fetch(url);
    expect(await response.text()).toBe(
      'event: price\nid: 7\nretry: 500\ndata: {"price":1}\n\ndata: plain\n\n',
    );
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'text/event-stream',
      'x-feed': 'a',
    });
    expect(framesOf(mock).map(({ headers }) => headers.event)).toEqual(['price', undefined]);
  });

  test('HEAD gets the head alone', async () => {
    const { mock, url } = await mockOf(stream('a').keepOpen());
    expect((await fetch(url, { method: 'HEAD' })).headers.get('content-type')).toBe('text/event-stream');
    expect(framesOf(mock)).toEqual([]);
  });

  test('a page of another origin may read them', async () => {
    const { url } = await mockOf(stream('a'));
    const { response } = await subscribe(url, { headers: { origin: 'http://localhost:3000' } });
    expect(response.headers['access-control-allow-origin']).toBe('http://localhost:3000');
  });

  test.each([false, true])('a client records each once; its trace is shared: %s', async (isShared) => {
    const { mock } = await mockOf(stream('a', 'b').keepOpen());
    const trace = isShared ? mock.trace : new Trace();
    await new RSClient(undefined, { endpoint: mock.url, trace }).request('GET /feed');
    await trace.waitFor({ body: 'b' });
    await trace.settled();
    expect(bodiesOf({ trace })).toEqual(['a', 'b']);
  });

  test('bytes that are no text fail verify()', async () => {
    const { mock, url } = await mockOf(stream(Buffer.of(255)));
    expect(await (await subscribe(url)).closed).toBe('broken');
    expect(() => mock.verify()).toThrow('A server-sent event carries text');
  });
});

describe('a WebSocket from a mock', () => {
  test("the caller's frames are recorded, and a generator can answer them", async () => {
    const { mock, url } = await mockOf(
      stream(Buffer.of(1, 255), async function* (_request, _message, received) {
        for await (const { value } of received) yield { twice: value.n * 2 };
      }),
    );
    const caller = await dial(url);
    caller.send('{"n":1}', '{"n":2}');
    expect(await caller.first(3)).toEqual([Buffer.of(1, 255), '{"twice":2}', '{"twice":4}']);
    expect(mock).toHaveMessage({ stream: {}, to: 'feed' }, 2);
    expect(mock).toHaveMessagesInOrder(
      { status: 101 },
      { to: 'feed', body: { n: 2 } },
      { from: 'feed', body: { twice: 4 } },
    );
  });

  test('it takes the first subprotocol, or the one that its headers name', async () => {
    const first = await mockOf(stream());
    const named = await mockOf(stream().withHeaders({ 'Sec-WebSocket-Protocol': 'v2', 'X-Feed': 'a: b' }));
    expect((await dial(first.url, ['v1', 'v2'])).socket.protocol).toBe('v1');
    expect((await dial(named.url, ['v1', 'v2'])).socket.protocol).toBe('v2');
    expect(named.mock).toHaveMessage({
      status: 101,
      headers: { 'sec-websocket-protocol': 'v2', 'x-feed': 'a: b' },
    });
  });

  test('a wrong handshake gets 400 and fails verify()', async () => {
    const { mock, url } = await mockOf(stream('a'));
    const [response] = await once(
      http.get(url, { headers: { connection: 'upgrade', upgrade: 'websocket' } }),
      'response',
    );
    expect(response.resume().statusCode).toBe(400);
    expect(() => mock.verify()).toThrow(/could not open a WebSocket: .*Sec-WebSocket-Key/);
  });

  test('a frame past the limit closes it and fails verify()', async () => {
    const { mock, url } = await mockOf(stream().keepOpen(), { limits: { maxBodyBytes: 8 } });
    const caller = await dial(url);
    caller.send('123456789');
    expect(await caller.closed).toEqual([1009, '']);
    expect(() => mock.verify()).toThrow('larger than 8 bytes. Raise limits.maxBodyBytes');
  });
});

describe('with a contract', () => {
  test.each([
    ['watchPrice', '/prices/7', subscribe],
    ['chat', '/chat', dial],
    ['news', '/news', dial],
  ])('the frames of %s have its name, and its opening is valid', async (operation, url, open) => {
    const mock = owned(await new RSMock('ticker', TICKER).start());
    mock.returnFor(operation, stream({ price: 1 }));
    const interceptor = await intercept(new Service(TICKER, { endpoint: mock.url }));
    await (
      await open(interceptor.url + url)
    ).closed;
    for (const { trace } of [mock, interceptor]) {
      expect(trace).toHaveMessage({ operation, stream: {}, body: { price: 1 } }, 1);
      expect(trace).toBeValid();
    }
    mock.verify();
  });

  test('events where the contract has none are a violation', async () => {
    const mock = owned(await new RSMock('ticker', TICKER).start());
    mock.returnFor('news', stream('a'));
    await (
      await subscribe(`${mock.url}/news`)
    ).closed;
    expect(mock.trace).not.toBeValid();
  });
});

test.each([
  [stream(undefined), 'A frame is text, bytes or a value for JSON, not undefined'],
  [stream(frame(1).withHeaders({ evnt: 'a' })), 'has no field "evnt". Did you mean "event"?'],
  [stream(frame(1).withHeaders({ retry: 'soon' })), 'a whole number of milliseconds'],
  [stream(frame(1).withStatus(404)), 'may have only withDelay and withHeaders'],
  [stream(new MockResponse().replyWithFault()), 'one replyWith or dropConnection'],
  [stream(1).withStatus(404), 'A stream opens with status 200'],
])('a wrong stub is refused where it is written: %#', async (response, text) => {
  await expect(mockOf(response)).rejects.toThrow(text);
});

test('only a stream can be kept open, and an event has no stream to answer with', () => {
  expect(() => frame(1).keepOpen()).toThrow('call it after replyWithStream');
  expect(() => new EventMock('feed', new Broker()).returnFor('orders', stream(1))).toThrow('replyWithStream');
});
