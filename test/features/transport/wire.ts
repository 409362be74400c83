import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net, { type AddressInfo } from 'node:net';
import { Interceptor, type InterceptorOptions } from 'choreo-rehearsal';

const stops: (() => unknown)[] = [];

afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

/** Listens on loopback until the test ends, and gives the server's URL. */
export async function listen(server: net.Server, scheme = 'http', host = '127.0.0.1'): Promise<string> {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return `${scheme}://${host}:${(server.address() as AddressInfo).port}`;
}

export function serve(handler: http.RequestListener, host?: string): Promise<string> {
  const server = http.createServer({ maxHeaderSize: 2 ** 20 }, handler);
  return listen(Object.assign(server, { maxHeadersCount: 0 }), 'http', host);
}

export async function intercepting(url: string, options?: InterceptorOptions): Promise<Interceptor> {
  const interceptor = await new Interceptor(options).intercept().to(url);
  stops.push(() => interceptor.stop());
  return interceptor;
}

/** One end of a TCP connection, which reads and writes one character for each byte. */
export class RawPeer {
  text = '';
  /** `close` or `reset`, when the other end has gone. */
  readonly ended: Promise<string>;

  constructor(readonly socket: net.Socket) {
    socket.on('data', (chunk: Buffer) => (this.text += chunk.toString('latin1')));
    this.ended = new Promise((resolve) =>
      socket.on('error', () => resolve('reset')).on('end', () => resolve('close')),
    );
    stops.push(() => socket.destroy());
  }

  static to(url: string): RawPeer {
    return new RawPeer(
      net.connect({ port: Number(new URL(url).port), host: '127.0.0.1', allowHalfOpen: true }),
    );
  }

  send(text: string): this {
    this.socket.write(text, 'latin1');
    return this;
  }

  /** All that has come, once that includes `wanted`. */
  async until(wanted: string): Promise<string> {
    while (!this.text.includes(wanted)) {
      const outcome = await Promise.race([new Promise((done) => this.socket.once('data', done)), this.ended]);
      if (typeof outcome === 'string' && !this.text.includes(wanted))
        throw new Error(`Got a ${outcome} after ${JSON.stringify(this.text.slice(0, 500))}`);
    }
    return this.text;
  }
}

/** A server whose connections the test speaks on itself. */
export async function rawService(): Promise<{ url: string; next: () => Promise<RawPeer> }> {
  const peers: RawPeer[] = [];
  const server = net.createServer({ allowHalfOpen: true }, (socket) => peers.push(new RawPeer(socket)));
  const next = async (): Promise<RawPeer> => {
    if (peers.length === 0) await once(server, 'connection');
    return peers.shift()!;
  };
  return { url: await listen(server), next };
}

export function connect2(url: string, options?: http2.SecureClientSessionOptions): http2.ClientHttp2Session {
  const wide = { maxSendHeaderBlockLength: 2 ** 22, maxHeaderListPairs: 10_000 };
  const session = http2.connect(url, { ...wide, ...options }).on('error', () => undefined);
  stops.push(() => session.destroy());
  return session;
}

export interface Reply2 {
  headers: http2.IncomingHttpHeaders;
  endsWithHead?: boolean;
  text: string;
  trailers?: http2.IncomingHttpHeaders;
  code?: number;
}

export function replyOf(stream: http2.ClientHttp2Stream): Promise<Reply2> {
  const reply: Reply2 = { headers: {}, text: '' };
  stream.on('response', (headers, flags) => Object.assign(reply, { headers, endsWithHead: !!(flags & 1) }));
  stream.on('trailers', (trailers) => (reply.trailers = trailers));
  stream.on('data', (chunk) => (reply.text += chunk)).on('error', () => undefined);
  return new Promise((resolve) => stream.on('close', () => resolve({ ...reply, code: stream.rstCode })));
}

export function send2(
  session: http2.ClientHttp2Session,
  headers: http2.OutgoingHttpHeaders,
  body?: string,
): Promise<Reply2> {
  const stream = session.request({ ':method': body === undefined ? 'GET' : 'POST', ...headers });
  if (body !== undefined) stream.end(body);
  return replyOf(stream);
}
