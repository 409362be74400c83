import http from 'node:http';
import { gzipSync } from 'node:zlib';
import { eventually, MockResponse, RSClient, RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import {
  bodiesOf,
  event,
  eventService,
  eventsThrough,
  framesOf,
  intercept,
  listen,
  owned,
  socketThrough,
  until,
} from './peers';
import { setTimeout as sleep } from 'node:timers/promises';

const SHELTER = 'docs/samples/shelter.yaml';
const TYPE = { 'content-type': 'text/event-stream' };

/** Each gives the actor that records, and the address through which a client reaches the service. */
const WATCHERS = {
  'a client': (url) => ({ url, watcher: undefined }),
  'an interceptor': async (url) => {
    const watcher = await intercept(url);
    return { url: watcher.url, watcher };
  },
  'a mock that passes on': async (passTo) => {
    const watcher = owned(await new RSMock('feed', { fallback: { passTo } }).start());
    return { url: watcher.url, watcher };
  },
};

describe.each(Object.keys(WATCHERS))('in the trace of %s', (name) => {
  async function watching(serviceUrl) {
    const { url, watcher } = await WATCHERS[name](serviceUrl);
    const client = new RSClient({ endpoint: url });
    owned({ stop: () => client.close() });
    return { client, result: await client.get('/feed'), trace: (watcher ?? client).trace as Trace };
  }

  async function opened() {
    const { url, next } = await eventService();
    return { ...(await watching(url)), service: await next() };
  }

  test.each([
    ['breaks', (service) => service.destroy(), 'the service broke its stream off'],
    ['ends', (service) => service.end(), undefined],
  ])('a stream that %s inside an event says so', async (_, end, note) => {
    const { trace, service } = await opened();
    service.write('data: 1\n\ndata: {"bad":tr');
    await trace.waitFor({ body: 1 });
    end(service);

    const last = await trace.waitFor({ stream: {}, outcome: 'failed' });
    await trace.settled();
    expect([last.body, last.violations[0].message]).toEqual([
      undefined,
      'The stream ended in the middle of this event.',
    ]);
    expect(trace.messages[1].note).toBe(note);
    expect(() => expect(trace).not.toHaveMessage({ stream: {}, body: { bad: true } })).toThrow(
      'middle of this event',
    );
  });

  test.each([
    ['ends after a retry', 'retry: 5\n', ({ service }) => service.end()],
    ['ends inside a comment', ': bye', ({ service }) => service.end()],
    ['its caller leaves inside an event', 'data: 2', ({ client }) => client.close()],
  ])('nothing is amiss with a stream that %s', async (_, rest, end) => {
    const stream = await opened();
    stream.service.write(event(1) + rest);
    await stream.trace.waitFor({ body: 1 });
    await end(stream);
    await stream.trace.settled({ quietFor: 150 });

    expect(stream.trace.messages.map(({ note }) => note)).toEqual([undefined, undefined, undefined]);
  });

  test('an event that is not UTF-8 has a violation that names the encoding', async () => {
    const { trace, service } = await opened();
    service.end(Buffer.from('data: café\n\nevent: é\ndata: 1\n\n', 'latin1'));
    await trace.waitFor({ body: 1 });

    const [data, named] = framesOf({ trace });
    const message = expect.stringContaining('is not valid UTF-8');
    expect([data.body, data.raw.toString('latin1')]).toEqual([undefined, 'café']);
    expect([data.violations, named.violations]).toEqual([
      [{ path: 'body', message }],
      [{ path: 'headers.event', message }],
    ]);
  });

  test.each([
    ['plain', Buffer.from, {}],
    ['compressed', gzipSync, { 'content-encoding': 'gzip' }],
  ])(
    'a %s stream that states its length has frames, and is the body of the call',
    async (_, encode, more) => {
      const bytes = (encode as (text: string) => Buffer)(event(1, 2));
      const headers = { ...TYPE, ...more, 'content-length': bytes.length };
      const { trace, result } = await watching(
        await listen(http.createServer((_, reply) => reply.writeHead(200, headers).end(bytes))),
      );
      await trace.settled();

      expect([result.body.value, bodiesOf({ trace })]).toEqual([event(1, 2), [1, 2]]);
    },
  );
});

test('where actors share a trace, a stream that states its length is still the body, with each frame once', async () => {
  const trace = new Trace();
  const mock = owned(await new RSMock('feed', { trace }).start());
  mock.returnFor('GET /feed', new MockResponse().replyWith(event(1)).withHeaders(TYPE));
  const real = http.createServer((_, reply) =>
    reply.setHeader('content-type', 'text/event-stream').end(event(1)),
  );

  for (const { url } of [
    mock,
    await intercept(mock, { trace }),
    await intercept(await listen(real), { trace }),
  ])
    expect((await new RSClient({ endpoint: url, trace }).get('/feed')).body.value).toBe(event(1));
  await trace.settled();

  expect(bodiesOf({ trace })).toEqual([1, 1, 1]);
});

test('the head of an event stream is checked against the contract', async () => {
  const { url } = await eventService();
  const mock = owned(await new RSMock('shelter', SHELTER, { fallback: { passTo: url } }).start());
  await using client = new RSClient(SHELTER, { endpoint: mock.url });

  const result = await client.request('getPet', { path: { id: 1 } });

  for (const subject of [result, client.trace, mock.trace])
    expect(() => expect(subject).toBeValid()).toThrow(
      'expected application/json, received text/event-stream',
    );
});

test.each([
  [
    'a WebSocket',
    socketThrough,
    ({ service }) => service.send('paid', 'next'),
    ({ caller }) => caller.socket.terminate(),
  ],
  [
    'an event stream',
    eventsThrough,
    ({ service }) => service.write(event('paid', 'next')),
    ({ caller }) => caller.request.destroy(),
  ],
])(
  'frames that are held on %s are not delivered to a receiver that has gone',
  async (_, open, send, leave) => {
    const stream = await open();
    const { trace } = stream.interceptor;
    const hold = stream.interceptor.on({ body: 'paid' }).hold();
    send(stream);
    await until(() => framesOf({ trace }).length === 2);
    leave(stream);
    await sleep(150);
    hold.release();
    await trace.settled();

    expect(framesOf({ trace }).map(({ outcome }) => outcome)).toEqual(['aborted', 'aborted']);
    await expect(async () =>
      expect(trace).toSatisfyRule(eventually({ body: 'paid' }), { timeout: 50 }),
    ).rejects.toThrow('paid');
  },
);

test('a stream that cannot be read shows again after a reset, once bytes pass', async () => {
  const { interceptor, caller, service } = await eventsThrough({ headers: { 'content-encoding': 'other' } });
  const send = async (count) => {
    service.write('x');
    await until(() => caller.bytes().length === count);
  };
  await send(1);
  interceptor.reset();
  await send(2);
  await send(3);

  expect(framesOf(interceptor).map(({ note }) => note)).toEqual([expect.stringContaining('cannot be read')]);
});

test("an interceptor's stop() is not blamed on the service", async () => {
  const { interceptor, caller, service } = await eventsThrough();
  service.write('data: 1\n\ndata: 2');
  await caller.first(1);
  await interceptor.stop();
  await sleep(50);

  expect(interceptor.trace.messages.map(({ note }) => note)).toEqual([undefined, undefined, undefined]);
});
