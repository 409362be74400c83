import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectionError, RSClient, TimeoutError } from 'choreo-rehearsal';
import { useServers } from './use-servers';

const listen = useServers();

test.each([false, true])(
  'half a reply is no success when the client is closed, with http2: %s',
  async (isHttp2) => {
    const server = (isHttp2 ? http2 : http).createServer((_request, reply) => reply.write('first half'));
    const client = new RSClient({ endpoint: `http://${await listen(server)}`, http2: isHttp2 });
    const outcome = client.get('/').catch((error) => error);
    await once(server, 'request');
    await sleep(100);

    await client.close();

    expect(await outcome).toBeInstanceOf(ConnectionError);
  },
);

test('a connection whose handshake never ends is given up with its call', async () => {
  const server = net.createServer();
  const client = new RSClient({ endpoint: `https://${await listen(server)}`, timeout: 200 });
  const closed = once(server, 'connection').then(([socket]) => once(socket.resume(), 'close'));

  await expect(client.get('/')).rejects.toThrow(TimeoutError);

  expect(await Promise.race([closed.then(() => 'closed'), sleep(5000, 'open', { ref: false })])).toBe(
    'closed',
  );
});
