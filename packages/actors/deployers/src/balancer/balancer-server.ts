import http, { type IncomingMessage } from 'node:http';
import net, { type Socket } from 'node:net';
import { Agent } from 'undici';
import { isWebSocket } from '@rehearsal/frames';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import { opensHttp2, peekOpening, withoutHeaders, type RawHeaders } from '@rehearsal/transport';
import { EITHER_LOOPBACK } from '../loopback';
import type { NodePool } from './node-pool';
import { relay } from './relay';
import { tunnel } from './tunnel';

function headOf({ method, url, httpVersion }: IncomingMessage, headers: RawHeaders): Buffer {
  const fields = headers.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
  return Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${fields.join('')}\r\n`, 'latin1');
}

/**
 * Gives each HTTP/1.1 request to the least busy node, and so each WebSocket and each HTTP/2 connection. A stream does
 * not make its node busy, since one that is idle would keep all requests from it.
 */
export function balancerServer(pool: NodePool): net.Server {
  const maxHeaderSize = MAX_HEADER_BYTES;
  const agent = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxHeaderSize, connect: EITHER_LOOPBACK });
  const handOver = (socket: Socket, version: 'http/1.1' | 'h2'): void => {
    const node = pool.pick();
    if (node) tunnel(socket, node.origin, version);
    else socket.destroy();
  };

  const requests = http.createServer({ keepAliveTimeout: 0, maxHeaderSize }, (request, response) => {
    const node = pool.pick();
    if (!node) return void response.writeHead(503).end('The role has no nodes.');
    const release = (): void => void node.inFlight--;
    node.inFlight++;
    response.on('close', release);
    relay(agent, node.origin, request, response, () => {
      response.off('close', release);
      release();
    });
  });
  const serve = (socket: Socket): void => {
    // Node writes a head that goes out alone in the socket's own encoding.
    requests.emit('connection', socket.setDefaultEncoding('latin1'));
    socket.resume();
  };
  requests.on('upgrade', (request, socket: Socket, rest) => {
    const { headers, rawHeaders } = request;
    // Any other offer is declined, such as that of h2c with which Java's client makes ordinary requests.
    const kept = isWebSocket(headers) ? rawHeaders : withoutHeaders(rawHeaders, 'upgrade');
    socket.pause().unshift(Buffer.concat([headOf(request, kept), rest]));
    if (isWebSocket(headers)) handOver(socket, 'http/1.1');
    else serve(socket);
  });
  return net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    peekOpening(socket, (opening) => (opensHttp2(opening) ? handOver(socket, 'h2') : serve(socket))),
  );
}
