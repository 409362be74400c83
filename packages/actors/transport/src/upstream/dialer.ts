import net, { type Socket } from 'node:net';
import { hostToDial, type ClientTls } from '@rehearsal/http';
import { loadOutsideSandbox } from '@rehearsal/support';
import { noteCarrier, readPastRefusedWrites } from '../breaks';

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

/** Opens the connections to a service, and can close them all. */
export class Dialer {
  isClosed = false;
  readonly #sockets = new Set<Socket>();
  readonly #established = new WeakSet<Socket>();

  constructor(private readonly tls: ClientTls | undefined) {}

  /** @param protocols What to offer by ALPN. */
  dial(endpoint: URL, protocols: string[]): Socket {
    const host = hostToDial(endpoint);
    const carrier = net.connect({ host, port: portOf(endpoint), noDelay: true });
    const socket = endpoint.protocol === 'https:' ? this.#secure(carrier, host, protocols) : carrier;
    this.#sockets.add(socket);
    socket.once(socket === carrier ? 'connect' : 'secureConnect', () => this.#established.add(socket));
    socket.once('close', () => this.#sockets.delete(socket)).on('error', () => undefined);
    // Node writes a head that goes out alone in the socket's own encoding.
    socket.setDefaultEncoding('latin1');
    readPastRefusedWrites(socket);
    if (this.isClosed) socket.destroy();
    return socket;
  }

  /** Whether it was ever connected, with its handshake done. */
  hasReached(socket: Socket | null): boolean {
    return socket !== null && this.#established.has(socket);
  }

  close(): void {
    this.isClosed = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  #secure(socket: Socket, host: string, ALPNProtocols: string[]): Socket {
    const tls = loadOutsideSandbox<typeof import('node:tls')>('node:tls');
    const servername = this.tls?.servername ?? (net.isIP(host) ? '' : host);
    const secure = tls.connect({ ...this.tls, socket, host, servername, ALPNProtocols });
    noteCarrier(secure, socket);
    return secure;
  }
}
