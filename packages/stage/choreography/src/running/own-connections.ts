import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

const CHANNEL = 'net.client.socket';

/** The connections that this thread makes from now on, such as those of the test's clients. */
export class OwnConnections {
  readonly #open = new Set<string>();

  constructor() {
    subscribe(CHANNEL, this.#follow);
  }

  /** Whether a connection that we have accepted is known to be one of them. */
  has({ remoteAddress, remotePort, localPort }: Socket): boolean {
    return this.#open.has(`${remoteAddress?.replace(/^::ffff:/, '')} ${remotePort} ${localPort}`);
  }

  close(): void {
    unsubscribe(CHANNEL, this.#follow);
  }

  readonly #follow = (message: unknown): void => {
    const { socket } = message as { socket: Socket };
    socket.once('connect', () => {
      const ends = `${socket.localAddress} ${socket.localPort} ${socket.remotePort}`;
      this.#open.add(ends);
      socket.once('close', () => this.#open.delete(ends));
    });
  };
}
