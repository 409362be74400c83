import { Agent } from 'node:http';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { hostToDial } from '@rehearsal/http';
import { readPastRefusedWrites } from '@rehearsal/transport';
import { EITHER_LOOPBACK } from '../loopback';

/** Shorter than most servers wait, so that no request meets a connection as its node closes it. */
const IDLE_LIMIT = 1000;

export function dialNode(origin: string, version: 'http/1.1' | 'h2'): Socket {
  const url = new URL(origin);
  const host = hostToDial(url);
  const options = { ...EITHER_LOOPBACK, host, noDelay: true };
  if (url.protocol !== 'https:') return net.connect({ ...options, port: Number(url.port || 80) });
  const servername = net.isIP(host) ? '' : host;
  return tls.connect({ ...options, servername, port: Number(url.port || 443), ALPNProtocols: [version] });
}

/** Keeps the HTTP/1.1 connections to one node, in clear or over TLS. */
export function agentFor(origin: string): Agent {
  const agent = new Agent({ keepAlive: true, timeout: IDLE_LIMIT, maxFreeSockets: Infinity });
  const createConnection = (): Socket => {
    const socket = dialNode(origin, 'http/1.1');
    readPastRefusedWrites(socket);
    // Node writes a head that goes out alone in the socket's own encoding.
    return socket.setDefaultEncoding('latin1');
  };
  return Object.assign(agent, { createConnection });
}
