import { once } from 'node:events';
import http, { type ServerResponse } from 'node:http';
import http2 from 'node:http2';
import { Interceptor, MockResponse, RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { connect2, intercepting, listen, RawPeer, replyOf } from '../transport/wire';
import { GET } from './wired';

describe.each(['a mock', 'an interceptor', 'an interceptor with a fault', 'both, in one trace'])(
  'at %s',
  (way) => {
    test('an unfinished request is pending and in flight, and is then completed in place', async () => {
      const shared = way.startsWith('both') ? new Trace() : undefined;
      await using mock = await new RSMock('bank', undefined, { path: '/', trace: shared }).start();
      mock.returnFor('POST /pay', new MockResponse().replyWith({ paid: true }));
      await using interceptor = await new Interceptor({ trace: shared })
        .intercept()
        .to(way === 'a mock' ? mock.url : mock);
      if (way.endsWith('fault')) interceptor.on({ body: { sum: 7 } }).alter('sum', 8);
      const { url, trace } = way === 'a mock' ? mock : interceptor;
      const head =
        'POST /pay HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n';
      const caller = RawPeer.to(url).send(`${head}{"sum"`);

      const request = await trace.waitFor({ method: 'POST', outcome: 'pending' });
      await expect(trace.settled({ timeout: 150 })).rejects.toThrow('/pay');
      expect(() => expect(trace).not.toHaveMessage({ body: { sum: 7 } })).toThrow('not known');
      await caller.send(':7}').until('paid');

      expect(request).toMatchObject({ outcome: 'delivered', note: undefined, violations: [] });
      for (const recorded of [trace, mock.trace]) {
        await recorded.settled({ quietFor: 0 });
        expect(recorded.length).toBe(2);
        expect(recorded.messages[0]?.body).toMatchItem({ sum: way.endsWith('fault') ? 8 : 7 });
      }
    });
  },
);

test('a call that streams both ways is settled while idle, and is seen after a reset', async () => {
  const server = http2.createServer().on('stream', (stream) => {
    stream.on('error', () => undefined).respond();
    stream.pipe(stream);
  });
  const interceptor = await intercepting(await listen(server));
  const call = connect2(interceptor.url).request({ ':method': 'POST', ':path': '/pay' });
  const reply = replyOf(call);
  const say = (text: string): Promise<unknown> => once((call.write(text), call), 'data');
  const pieces = (): string[] =>
    interceptor.trace.filter({ stream: {} }).messages.map(({ raw }) => String(raw));
  await say('a');

  await interceptor.trace.settled();
  await say('b');
  expect(pieces()).toEqual(['b', 'b']);
  interceptor.reset();
  await say('c');

  expect(pieces()).toEqual(['c', 'c']);
  expect(() => expect(interceptor).not.toHaveMessage({ body: 'cd' })).toThrow('not known');
  call.end();
  expect((await reply).text).toBe('abc');
});

test('the rest of any open reply is seen after a reset', async () => {
  const server = http.createServer();
  const interceptor = await intercepting(await listen(server));
  const caller = RawPeer.to(interceptor.url).send(GET);
  const response = (await once(server, 'request'))[1] as ServerResponse;
  response.write('first');
  await caller.until('first');

  interceptor.reset();
  response.write('second');

  await caller.until('second');
  expect(interceptor.trace.messages.map(({ kind, raw }) => `${kind} ${raw}`)).toEqual(['event second']);
});
