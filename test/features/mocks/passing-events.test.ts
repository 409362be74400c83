import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { RSMock } from 'choreo-rehearsal';
import { useServers } from '../clients/use-servers';

const listen = useServers();

describe.each([false, true])('passTo an event stream, with http2: %s', (isHttp2) => {
  let mock: RSMock;
  let service: http.ServerResponse;
  let reply: http.IncomingMessage;
  beforeEach(async () => {
    const real = (isHttp2 ? http2 : http).createServer((_, response) => {
      service = response.writeHead(200, { 'content-type': 'text/event-stream' });
      service.write('data: 1\n\n');
    });
    const fallback = { passTo: `http://${await listen(real)}`, http2: isHttp2 };
    mock = await new RSMock('news', { fallback }).start();
    [reply] = await once(http.get(`${mock.url}/news`, { agent: false }), 'response');
    reply.on('error', () => {});
  });
  afterEach(() => mock.stop());

  test('passes and records each event as it comes', async () => {
    await mock.trace.waitFor({ kind: 'event', body: 1 });
    await mock.trace.settled();
    service.end('data: 2\n\n');

    expect(await text(reply)).toBe('data: 1\n\ndata: 2\n\n');
    expect(mock.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'response', 'event', 'event']);
    mock.verify();
  });

  test('breaks off when the service does', async () => {
    await mock.trace.waitFor({ kind: 'event', body: 1 });
    service.destroy(new Error('crashed'));

    await expect(text(reply)).rejects.toThrow('aborted');
  });

  test.each([
    ['the caller does', () => reply.destroy()],
    ['the mock is reset', () => mock.reset()],
  ])('hangs up on the service when %s', async (_, end) => {
    const closed = once(service, 'close', { signal: AbortSignal.timeout(5000) });

    end();

    await expect(closed).resolves.toBeDefined();
  });

  test('holds the service back while the caller reads nothing', async () => {
    const event = `data: ${'x'.repeat(2 ** 18)}\n\n`;
    let sent = 0;
    const sending = (async () => {
      for (; sent < 200; sent++) if (!service.write(event)) await once(service, 'drain');
      service.end();
    })();
    for (let before = -1; before !== sent; await sleep(300)) before = sent;

    expect(sent).toBeLessThan(200);
    expect((await text(reply)).length).toBe(9 + 200 * event.length);
    await sending;
  });
});
