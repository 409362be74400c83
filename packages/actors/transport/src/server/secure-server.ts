import type { Socket } from 'node:net';
import type { Server, TLSSocket } from 'node:tls';
import { checkServerTls, type ServerTls } from '@rehearsal/http';
import { loadOutsideSandbox, messageOf, UsageError } from '@rehearsal/support';
import { noteCarrier } from '../breaks';

function createTlsServer(tls: ServerTls): Server {
  checkServerTls(tls);
  if (tls.pfx === undefined && (tls.key === undefined || tls.cert === undefined)) {
    throw new UsageError('To serve HTTPS, tls needs a key and a cert, or a pfx.');
  }
  const { createServer } = loadOutsideSandbox<typeof import('node:tls')>('node:tls');
  const ALPNProtocols = ['h2', 'http/1.1', 'http/1.0'];
  try {
    return createServer({ ...tls, requestCert: tls.ca !== undefined, ALPNProtocols });
  } catch (error) {
    const problem = `tls must hold the keys and certificates themselves, as PEM: ${messageOf(error)}`;
    throw new UsageError(problem, { cause: error });
  }
}

function peerOf({ remoteAddress, remotePort }: Socket): string {
  return `${remoteAddress} ${remotePort}`;
}

/** The result shakes hands on a connection that has been accepted. */
export function handshaker(tls: ServerTls, secured: (socket: TLSSocket) => void): (socket: Socket) => void {
  const carriers = new Map<string, Socket>();
  const server = createTlsServer(tls).on('secureConnection', (socket) => {
    noteCarrier(socket, carriers.get(peerOf(socket)) ?? socket);
    secured(socket);
  });
  server.on('tlsClientError', (_, socket) => socket.destroy());
  return (socket) => {
    const peer = peerOf(socket);
    carriers.set(peer, socket);
    socket.once('close', () => carriers.delete(peer));
    server.emit('connection', socket);
  };
}
