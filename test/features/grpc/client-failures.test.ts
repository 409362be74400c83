import { once } from 'node:events';
import http from 'node:http';
import { constants, type ServerHttp2Stream } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { GrpcClient } from 'choreo-rehearsal';
import { afterTest, answer, CATALOGUE, framed, gather, rawServer } from './client-peers';

const GRPC = { 'content-type': 'application/grpc' };
const { NGHTTP2_CANCEL, NGHTTP2_ENHANCE_YOUR_CALM, NGHTTP2_REFUSED_STREAM } = constants;

async function clientOf(serve: Parameters<typeof rawServer>[0]): Promise<GrpcClient> {
  return new GrpcClient(CATALOGUE, {
    endpoint: (await rawServer(serve)).url,
    limits: { maxBodyBytes: 2000 },
  });
}

function bomb(stream: ServerHttp2Stream): void {
  const packed = gzipSync(Buffer.alloc(100_000));
  stream.respond({ ...GRPC, 'grpc-encoding': 'gzip' }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
  stream.end(Buffer.from([1, 0, 0, 0, packed.length, ...packed]));
}

function page(stream: ServerHttp2Stream): void {
  stream.respond({ ':status': 502, 'content-type': 'text/html' });
  stream.end('<h1>Bad gateway</h1>');
}

function endless(stream: ServerHttp2Stream): void {
  stream.respond(GRPC);
  stream.write(Buffer.concat([Buffer.from([0, 127, 0, 0, 0]), Buffer.alloc(3000)]));
}

describe.each(['GetProduct', 'Haggle'])('%s', (method) => {
  test.each<[string, (stream: ServerHttp2Stream) => void, string, RegExp]>([
    ['a reset', (stream) => stream.close(NGHTTP2_CANCEL), 'ConnectionError', /RST_STREAM with CANCEL\b/],
    [
      'too many calls',
      (stream) => stream.close(NGHTTP2_ENHANCE_YOUR_CALM),
      'ConnectionError',
      /RESOURCE_EXHAUSTED/,
    ],
    ['only refusals', (stream) => stream.close(NGHTTP2_REFUSED_STREAM), 'ConnectionError', /REFUSED_STREAM/],
    [
      'GOAWAY with an error',
      (stream) => stream.session?.goaway(NGHTTP2_ENHANCE_YOUR_CALM, 1, Buffer.from('too_many_pings')),
      'ConnectionError',
      /broke the call off.*too_many_pings/,
    ],
    ['a lost connection', (stream) => stream.session?.destroy(), 'ConnectionError', /closed the connection/],
    [
      'an error page',
      page,
      'ProtocolError',
      /HTTP 502 \(text\/html\), which is not a gRPC reply[^]*Bad gateway/,
    ],
    ['no status', (stream) => answer(stream, Buffer.alloc(0), {}), 'ProtocolError', /no grpc-status/],
    [
      'an unknown status',
      (stream) => answer(stream, Buffer.alloc(0), { 'grpc-status': 99 }),
      'ProtocolError',
      /"99"/,
    ],
    [
      'a cut message',
      (stream) => answer(stream, framed(8, 1).subarray(0, 6)),
      'ProtocolError',
      /cut off|in the middle/,
    ],
    ['a message of no type', (stream) => answer(stream, framed(255, 255)), 'ProtocolError', /cannot be read/],
    ['a message that is too large', endless, 'LimitError', /maxBodyBytes/],
    ['one that unpacks to too much', bomb, 'LimitError', /maxBodyBytes/],
  ])('meets %s', async (_what, serve, name, message) => {
    const client = await clientOf(serve);

    expect(await gather(client.stream(method, {}))).toMatchObject([
      { name, message: expect.stringMatching(message) },
    ]);
    expect(client.trace.inFlight).toEqual([]);
  });

  test('is sent again if the server refuses it unread', async () => {
    let count = 0;
    const client = await clientOf((stream) => {
      if (count++ === 0) return stream.close(NGHTTP2_REFUSED_STREAM);
      void stream.toArray().then((chunks) => answer(stream, Buffer.concat(chunks)));
    });
    const input = method === 'Haggle' ? { cents: 3 } : { id: 3 };

    expect(await gather(client.stream(method, input))).toMatchObject([input]);
  });
});

test('a single call must have exactly one message', async () => {
  const bodies = [Buffer.alloc(0), Buffer.concat([framed(), framed()])];
  const client = await clientOf((stream) => answer(stream, bodies.shift() as Buffer));

  await expect(client.request('GetProduct')).rejects.toThrow('It has no message');
  await expect(client.request('GetProduct')).rejects.toThrow('goes on after its one message');
});

test('a break is thrown after the messages that came before it', async () => {
  const client = await clientOf((stream) => {
    stream.respond(GRPC, { waitForTrailers: true });
    stream.write(Buffer.concat([framed(8, 1), framed(8, 2)]), () => stream.close(NGHTTP2_CANCEL));
  });

  expect(await gather(client.stream('Watch'))).toMatchObject([
    { cents: 1 },
    { cents: 2 },
    { name: 'ConnectionError' },
  ]);
});

test('a server of HTTP/1.1, and then none at all, are named as such', async () => {
  const server = http.createServer();
  afterTest(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new GrpcClient(CATALOGUE, {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  });

  await expect(client.request('GetProduct')).rejects.toThrow(
    'did not answer in HTTP/2, as a gRPC server does',
  );
  await once(server.close(), 'close');
  await expect(client.request('Restock', [{}])).rejects.toThrow('nothing is listening there');
  expect(client.trace.messages.filter(({ kind }) => kind === 'request')).toMatchObject([
    { outcome: 'failed' },
    { outcome: 'failed' },
  ]);
});
