import path from 'node:path';
import { RSMock } from 'choreo-rehearsal';
import { useFolder } from '../report/reported-run';
import { dial, event, eventsThrough, owned, socketService, socketThrough, subscribe } from './peers';

const file = path.join(useFolder(), 'streams.jsonl');

async function mockWith(fallback) {
  return owned(await new RSMock('double', undefined, { fallback }).start());
}

describe.each([
  ['a live trace', (trace) => trace],
  ['a file', (trace) => trace.save(file).then(() => file)],
])('a mock that replays %s', (_name, sourceOf) => {
  test('sends the events that the service sent, whatever faults made of them', async () => {
    const { interceptor, caller, service } = await eventsThrough({ headers: { 'x-feed': 'a' } });
    const text = `event: price\nid: 7\ndata: {"price": 1.0}\n\n${event('twice', 'lost')}`;
    interceptor.on({ body: 'twice' }).duplicate();
    interceptor.on({ body: 'lost' }).drop();
    service.end(text);
    await caller.closed;

    const mock = await mockWith({ replay: await sourceOf(interceptor.trace) });
    const again = await subscribe(`${mock.url}/feed`);
    expect([await again.closed, String(again.bytes())]).toEqual(['whole', text]);
    expect(again.response.headers['x-feed']).toBe('a');
  });

  test("takes the service's turns on a WebSocket", async () => {
    const ws = { perMessageDeflate: true };
    const { interceptor, caller, service } = await socketThrough({ ws, protocols: ['v1'] });
    service.send('hello');
    await caller.first(1);
    caller.send('one', 'two');
    await service.first(2);
    service.send(Buffer.of(255));
    await caller.first(2);

    const mock = await mockWith({ replay: await sourceOf(interceptor.trace) });
    const again = await dial(`${mock.url}/chat`, ['v2', 'v1']);
    again.send('one');
    await mock.trace.waitFor({ body: 'one' });
    await mock.trace.settled();
    expect([again.socket.protocol, again.received]).toEqual(['v1', ['hello']]);
    again.send('two');
    expect(await again.first(2)).toEqual(['hello', Buffer.of(255)]);
    mock.verify();
  });
});

test('a frame that was kept in part is not replayed', async () => {
  const { interceptor, caller, service } = await eventsThrough({ limits: { maxBodyBytes: 4 } });
  service.end(event('too long'));
  await caller.closed;
  const mock = await mockWith({ replay: interceptor.trace });
  expect((await fetch(`${mock.url}/feed`)).status).toBe(500);
  expect(() => mock.verify()).toThrow('Frame #3 cannot be replayed, since only its beginning was kept');
});

test('passTo refuses a WebSocket by name', async () => {
  const mock = await mockWith({ passTo: (await socketService()).url });
  await expect(dial(mock.url)).rejects.toThrow('500');
  expect(() => mock.verify()).toThrow('passTo carries no WebSocket');
});

test.each([
  ['a live trace', (trace) => trace],
  ['a file', (trace) => trace.save(file).then(() => file)],
])('from %s, a frame of JSON is binary or text as it was', async (_name, sourceOf) => {
  const { interceptor, caller, service } = await socketThrough();
  const sent = [Buffer.from('{"a":1}'), '{"a":1}', Buffer.alloc(0)];
  service.send(...sent);
  await caller.first(3);

  const mock = await mockWith({ replay: await sourceOf(interceptor.trace) });
  expect(await (await dial(`${mock.url}/chat`)).first(3)).toEqual(sent);
});

test('a recorded WebSocket answers no plain GET', async () => {
  const { interceptor } = await socketThrough();
  const mock = await mockWith({ replay: interceptor.trace });

  expect((await subscribe(`${mock.url}/chat`)).response.statusCode).toBe(501);
  expect(() => mock.verify()).toThrow('that request asked for a WebSocket');
});

test('recorded events open no WebSocket', async () => {
  const { interceptor } = await eventsThrough();
  const mock = await mockWith({ replay: interceptor.trace });

  await expect(dial(`${mock.url}/feed`)).rejects.toThrow('501');
  expect(() => mock.verify()).toThrow('It asks for a WebSocket');
});

test('where one path had both a page and a WebSocket, each gets its own', async () => {
  const { interceptor, caller, service } = await socketThrough();
  service.send('hello');
  await caller.first(1);
  await (await fetch(`${interceptor.url}/chat`)).text();
  const mock = await mockWith({ replay: interceptor.trace });

  expect(String((await subscribe(`${mock.url}/chat`)).response.headers['content-length'])).toBe('5');
  expect(await (await dial(`${mock.url}/chat`)).first(1)).toEqual(['hello']);
});

test('a stream that ended inside an event is broken off there', async () => {
  const { interceptor, caller, service } = await eventsThrough();
  service.end('data: 1\n\ndata: {"ha');
  await caller.closed;

  const again = await subscribe(`${(await mockWith({ replay: interceptor.trace })).url}/feed`);
  expect([await again.closed, String(again.bytes())]).toEqual(['broken', event(1)]);
});
