import http from 'node:http';
import net, { type Socket } from 'node:net';
import { isWebSocket } from '@rehearsal/frames';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import { headText, opensHttp2, peekOpening, withoutHeaders } from '@rehearsal/transport';
import type { NodePool } from './node-pool';
import { relay } from './relay';
import { tunnel } from './tunnel';

/**
 * Gives each HTTP/1.1 request to the least busy node, and so each WebSocket and each HTTP/2 connection. A stream does
 * not make its node busy, since one that is idle would keep all requests from it.
 */
export function balancerServer(pool: NodePool): net.Server {
  const handOver = (socket: Socket, version: 'http/1.1' | 'h2'): void => {
    const node = pool.pick();
    if (node) tunnel(socket, node.origin, version);
    else socket.destroy();
  };

  const requests = http.createServer(
    { keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => {
      const node = pool.pick();
      if (!node) return void response.writeHead(503).end('The role has no nodes.');
      const release = (): void => void node.inFlight--;
      node.inFlight++;
      response.on('close', release);
      relay(node, request, response, () => {
        response.off('close', release);
        release();
      });
    },
  );
  const serve = (socket: Socket): void => {
    // Node writes a head that goes out alone in the socket's own encoding.
    requests.emit('connection', socket.setDefaultEncoding('latin1'));
    socket.resume();
  };
  requests.on('upgrade', (request, socket: Socket, rest) => {
    const { method, url, httpVersion, headers, rawHeaders } = request;
    // Any other offer is declined, such as that of h2c with which Java's client makes ordinary requests.
    const kept = isWebSocket(headers) ? rawHeaders : withoutHeaders(rawHeaders, 'upgrade');
    const head = Buffer.from(headText(`${method} ${url} HTTP/${httpVersion}`, kept), 'latin1');
    socket.pause().unshift(Buffer.concat([head, rest]));
    if (isWebSocket(headers)) handOver(socket, 'http/1.1');
    else serve(socket);
  });
  return net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    peekOpening(socket, (opening) => (opensHttp2(opening) ? handOver(socket, 'h2') : serve(socket))),
  );
}
