import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import { promisify } from 'node:util';
import { Interceptor, loadContract, ProtocolError, RSClient, Trace, WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { STORE } from '../../support/store-rig';
import { useServers } from './use-servers';

const listen = useServers();
const TYPE = { 'content-type': 'text/event-stream; charset=utf-8' };

/** A server that sends one event and then keeps the stream open. */
async function endless(isHttp2 = false) {
  const streams = [];
  const server = (isHttp2 ? http2 : http).createServer((_, response) => {
    streams.push(response.writeHead(200, TYPE));
    response.write('data: {"n":1}\n\n');
  });
  return { endpoint: `http://${await listen(server)}`, streams };
}

describe.each([false, true])('with http2: %s', (isHttp2) => {
  test('a call ends at the head of an event stream, and the events go to the trace', async () => {
    const { endpoint, streams } = await endless(isHttp2);
    await using client = new RSClient({ endpoint, http2: isHttp2 });

    const { status, body } = await client.get('/news');
    streams[0].write('event: late\ndata: {"n":2}\n\n');
    const late = await client.trace.waitFor({ kind: 'event', body: { n: 2 } });

    expect([status, body.value]).toEqual([200, undefined]);
    expect(late.headers.event).toBe('late');
    expect(late.stream).toBe(client.trace.messages[0]);
    expect(client.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'response', 'event', 'event']);
    await client.trace.settled();
  });

  test.each([
    ['reset()', (client) => client.reset()],
    ['close()', (client) => client.close()],
    ['its signal', (_, controller) => controller.abort()],
  ])('%s hangs up', async (_, end) => {
    const { endpoint, streams } = await endless(isHttp2);
    const controller = new AbortController();
    const client = new RSClient({ endpoint, http2: isHttp2, signal: controller.signal });
    await client.get('/news');
    const closed = once(streams[0], 'close', { signal: AbortSignal.timeout(5000) });

    await end(client, controller);

    await expect(closed).resolves.toBeDefined();
  });

  test('an open stream keeps no process alive', async () => {
    const { endpoint } = await endless(isHttp2);
    const program = `new (require('choreo-rehearsal').RSClient)({ endpoint: '${endpoint}', http2: ${isHttp2} })
      .get('/').then(({ status }) => console.log(status))`;

    const { stdout } = await promisify(execFile)(process.execPath, ['-e', program], { timeout: 15_000 });

    expect(stdout).toContain('200');
  });
});

test('behind an interceptor of the same trace, each event is recorded once', async () => {
  const { endpoint, streams } = await endless();
  const trace = new Trace();
  await using interceptor = await new Interceptor({ trace }).intercept().to(endpoint);
  await using client = new RSClient({ endpoint: interceptor.url, trace });

  await client.get('/news');
  streams[0].end('data: {"n":2}\n\n');
  await trace.waitFor({ kind: 'event', body: { n: 2 } });
  await trace.settled();

  expect([...trace.filter({ kind: 'event' })].map(({ body }) => body.value)).toEqual([{ n: 1 }, { n: 2 }]);
});

test('one that states its length is an ordinary body', async () => {
  const server = http.createServer((_, response) =>
    response.writeHead(200, { ...TYPE, 'content-length': 9 }).end('data: 1\n\n'),
  );

  const { body } = await new RSClient({ endpoint: `http://${await listen(server)}` }).get('/');

  expect(body.value).toBe('data: 1\n\n');
});

test('where a whole reply is needed, it is an error at once', async () => {
  const { endpoint } = await endless();

  for (const call of [
    () => loadContract(endpoint),
    () => new WSClient(STORE, { endpoint }).request('getPrice', 'tea'),
  ]) {
    await expect(call()).rejects.toThrow(ProtocolError);
    await expect(call()).rejects.toThrow('answered with an event stream');
  }
});
