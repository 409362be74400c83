import { once } from 'node:events';
import { createServer, get, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';

export interface Feed extends AsyncDisposable {
  readonly url: string;
  /** Sends an event on every open stream. */
  send(event: string, data: unknown): void;
  /** Ends them all. */
  end(trailers: Record<string, string>): void;
}

/** Serves events at any GET, echoes on any WebSocket, and sends a `tick` after `/poke` has waited for a while. */
export async function startFeed(): Promise<Feed> {
  const open = new Set<ServerResponse>();
  const send: Feed['send'] = (event, data) => {
    for (const response of open) response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  };
  const server = createServer((request, response) => {
    if (request.url === '/poke') return void setTimeout(() => (send('tick', 'poked'), response.end()), 300);
    if (request.url === '/packed') response.setHeader('content-encoding', 'unheard-of');
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    open.add(response);
  });
  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (socket) => socket.on('message', (data, binary) => socket.send(data, { binary })));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    send,
    end(trailers) {
      for (const response of open) {
        response.addTrailers(trailers);
        response.end();
      }
      open.clear();
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

/** Resolves when the head has come. The stream ends with its server. */
export function listenTo(url: string, headers = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    get(url, { headers }, (response) => resolve(void response.on('error', () => undefined).resume())).on(
      'error',
      reject,
    );
  });
}

export async function connectTo(url: string): Promise<WebSocket> {
  const socket = new WebSocket(url.replace('http', 'ws'));
  await once(socket, 'open');
  return socket.on('error', () => undefined);
}
