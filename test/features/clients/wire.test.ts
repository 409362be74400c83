import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectionError, RSClient } from 'choreo-rehearsal';
import { useServers } from './use-servers';

const listen = useServers();
const OK = 'HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 2\r\n\r\nok';

/** Answers each request with these pieces, in a packet each. */
async function clientOf(...pieces: (string | Buffer)[]) {
  const seen = { connections: 0, bytes: Buffer.alloc(0) };
  const server = net.createServer({ noDelay: true }, (socket) => {
    seen.connections++;
    socket.on('data', async (bytes) => {
      seen.bytes = bytes;
      for (const piece of pieces) {
        socket.write(piece);
        await sleep(2);
      }
    });
  });
  return { client: new RSClient({ endpoint: `http://${await listen(server)}`, timeout: 3000 }), seen };
}

describe('interim replies that were not asked for', () => {
  const CONTINUE = 'HTTP/1.1 100 Continue\r\n\r\n';

  test.each([
    ['in the packet of the reply', [CONTINUE + OK]],
    ['in a packet of their own', [CONTINUE, OK]],
    ['byte by byte', [...CONTINUE, ...OK]],
    ['with headers, and no reason', ['HTTP/1.1 100\r\nserver: iis\r\n\r\n', OK]],
    [
      'of several kinds',
      ['HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\nHTTP/1.1 102 \r\n\r\n', CONTINUE + OK],
    ],
  ])('are skipped %s, on every call of a connection', async (_, pieces) => {
    const { client, seen } = await clientOf(...pieces);

    for (let call = 0; call < 3; call++) {
      const { status, headers, body } = await client.post('/', 'x');
      expect([status, body.value]).toEqual([200, 'ok']);
      expect(headers).toEqual({ 'content-type': 'text/plain', 'content-length': '2' });
    }
    expect(seen.connections).toBe(1);
  });

  test('a body that looks like one is kept', async () => {
    const head = `HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: ${CONTINUE.length}\r\n\r\n`;
    const { client } = await clientOf(head, CONTINUE);

    expect((await client.get('/')).body.value).toBe(CONTINUE);
  });

  test.each(['no\n', 'SSH-2.0-x1\r\n', 'HTTP/1.1 1x0 What\r\n\r\n'])('%j is not waited on', async (text) => {
    const { client } = await clientOf(text);

    await expect(client.get('/')).rejects.toThrow('did not answer in HTTP');
  });

  test('a switch of protocols is an error', async () => {
    const { client } = await clientOf('HTTP/1.1 101 Switching\r\nupgrade: x\r\nconnection: upgrade\r\n\r\n');

    await expect(client.get('/')).rejects.toThrow(ConnectionError);
  });
});

describe('headers', () => {
  const withHeader = (line: string) => OK.replace('\r\n\r\n', `\r\n${line}\r\n\r\n`);

  test('a reply may have 100 KB of them', async () => {
    const { client } = await clientOf(withHeader(`x-token: ${'a'.repeat(100_000)}`));

    expect((await client.get('/')).headers['x-token']).toHaveLength(100_000);
  });

  test('more than the limit is refused by name', async () => {
    const { client } = await clientOf(withHeader(`x-token: ${'a'.repeat(140_000)}`));

    await expect(client.get('/')).rejects.toThrow('answered with more than 128 KB of headers.');
  });

  test('bytes outside ASCII go both ways as one character each', async () => {
    const asBytes = Buffer.from('attachment; filename="報告.pdf"').toString('latin1');
    const { client, seen } = await clientOf(
      Buffer.from(withHeader(`content-disposition: ${asBytes}`), 'latin1'),
    );

    const { headers } = await client.post('/', 'x', { headers: { 'content-disposition': asBytes } });

    expect(headers['content-disposition']).toBe(asBytes);
    expect(seen.bytes.toString()).toContain('content-disposition: attachment; filename="報告.pdf"\r\n');
  });

  test('a character that is no byte is refused, with the way to send it', () => {
    expect(() => new RSClient({ endpoint: 'http://127.0.0.1:1', headers: { 'x-name': '報告' } })).toThrow(
      /"x-name" holds a character that is no byte.*toString\('latin1'\)/,
    );
  });
});

test('a reply that stalls halfway says so', async () => {
  const { client } = await clientOf(OK.slice(0, -1));

  await expect(client.with({ timeout: 500 }).get('/')).rejects.toThrow(
    'did not finish its reply within 500 ms',
  );
});

test('a proxy in the environment is not used', async () => {
  const answering = (text: string) => listen(http.createServer((_, response) => response.end(text)));
  const [proxy, service] = [`http://${await answering('proxy')}`, `http://${await answering('service')}`];
  const program = `new (require('choreo-rehearsal').RSClient)({ endpoint: '${service}' })
    .exchange('GET /').then((reply) => console.log(String(reply.raw)))`;

  const env = { HTTP_PROXY: proxy, http_proxy: proxy, ALL_PROXY: proxy, NODE_USE_ENV_PROXY: '1' };
  const [output] = await once(spawn(process.execPath, ['-e', program], { env }).stdout, 'data');

  expect(String(output)).toBe('service\n');
});
