import http from 'node:http';
import net, { type Socket } from 'node:net';
import { isWebSocket } from '@rehearsal/frames';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import { headText, opensHttp2, peekOpening, withoutHeaders } from '@rehearsal/transport';
import { http2Balancer } from './http2-balancer';
import type { NodePool } from './node-pool';
import { relay } from './relay';
import { tunnel } from './tunnel';

/**
 * Gives each request to the least busy node, in both versions of HTTP, and so each WebSocket. A stream does
 * not make its node busy, since one that is idle would keep all requests from it.
 */
export function balancerServer(pool: NodePool): net.Server {
  const serveHttp2 = http2Balancer(pool);
  const handOver = (socket: Socket): void => {
    const node = pool.pick();
    if (node) tunnel(socket, node.origin);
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
    if (isWebSocket(headers)) handOver(socket);
    else serve(socket);
  });
  return net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    peekOpening(socket, (opening) => (opensHttp2(opening) ? serveHttp2(socket) : serve(socket))),
  );
}
