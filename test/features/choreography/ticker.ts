import { once } from 'node:events';
import { createServer, get, type IncomingMessage, type ServerResponse } from 'node:http';
import { Service, type ServiceOptions } from 'choreo-rehearsal';
import { WebSocket, WebSocketServer } from 'ws';

/**
 * GET /prices is an event stream, which with `?every=20` ticks by itself. POST /prices/5 sends a price on every stream,
 * and a WebSocket echoes. Each reply names the node's port.
 */
export const startTicker: NonNullable<ServiceOptions['start']> = async ({ PORT }) => {
  const streams = new Set<ServerResponse>();
  const server = createServer({ maxHeaderSize: 100_000 }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://ticker');
    response.setHeader('node', PORT);
    if (request.method === 'POST') {
      const price = pathname.split('/')[2];
      for (const stream of streams) stream.write(`event: price\ndata: {"price":${price}}\n\n`);
      return void response.writeHead(204).end();
    }
    if (pathname !== '/prices') return void response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    streams.add(response);
    const every = Number(searchParams.get('every'));
    const timer =
      every > 0 ? setInterval(() => response.write('event: tick\ndata: {}\n\n'), every) : undefined;
    response.on('close', () => {
      clearInterval(timer);
      streams.delete(response);
    });
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('error', () => undefined).on('message', (data) => socket.send(`${String(data)} from ${PORT}`)),
  );
  await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
  return () => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  };
};

export const ticker = new Service({ name: 'ticker', start: startTicker, path: '/' });

export async function subscribe(url: string | URL): Promise<IncomingMessage> {
  const [events] = await once(
    get(url, { agent: false }).on('error', () => undefined),
    'response',
  );
  return events.on('error', () => undefined).setEncoding('utf8');
}

/** A service that subscribes to the ticker as it starts, and stays subscribed. */
export function board(query = '', heard: string[] = []): Service {
  return new Service({
    name: 'board',
    env: { TICKER: '${ticker.origin}' },
    async start({ TICKER }) {
      const events = await subscribe(`${TICKER}/prices${query}`);
      events.on('data', (text) => heard.push(text));
      return () => events.destroy();
    },
  });
}

export async function openSocket(url: string): Promise<WebSocket> {
  const socket = new WebSocket(url.replace('http', 'ws')).on('error', () => undefined);
  await once(socket, 'open');
  return socket;
}

export async function echoOf(socket: WebSocket, ...texts: string[]): Promise<string> {
  for (const text of texts) socket.send(text);
  return String((await once(socket, 'message'))[0]);
}
