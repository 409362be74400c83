import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';

/** Gives a function that puts a server on a loopback port until the test ends, and resolves to `host:port`. */
export function useServers(): (server: Server) => Promise<string> {
  const servers: Server[] = [];
  const sockets: Socket[] = [];
  afterEach(() => {
    for (const server of servers.splice(0)) server.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  });
  return async (server) => {
    servers.push(server.on('connection', (socket) => sockets.push(socket.on('error', () => {}))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  };
}
