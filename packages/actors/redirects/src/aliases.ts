import { randomInt } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { Listener } from '@rehearsal/transport';

/** A server whose connections can be given to `Listener.adopt`. */
export function listenToHandOver(
  owner: string,
  place: { readonly host?: string; readonly port?: number },
  accept: (socket: Socket) => void,
): Promise<Listener> {
  const server = createServer({ allowHalfOpen: true, noDelay: true, pauseOnConnect: true }, (socket) =>
    accept(socket.on('error', () => socket.destroy())),
  );
  return Listener.open(server, owner, place);
}

/** The IP addresses that stand for hosts in the eyes of one service. */
export class Aliases {
  readonly all: { readonly host: string; readonly address: string }[] = [];
  readonly #listeners: Listener[] = [];
  /** Random, so that other services and runs have other addresses. */
  #next = randomInt(1 << 16, 254 << 16);

  /** @param takenPorts Those that a service may need on every address, which a listener of ours would keep from it. */
  constructor(private readonly takenPorts: readonly number[]) {}

  /**
   * Gives the host a loopback address that listens on all its ports. Where that cannot be, somebody else might answer
   * there, so it gets a multicast address: systems refuse a TCP connection to one without sending anything.
   */
  async add(
    host: string,
    ports: readonly number[],
    accept: (socket: Socket, port: number) => void,
  ): Promise<void> {
    const tail = this.#nextTail();
    const isFree = ports.length > 0 && !ports.some((port) => this.takenPorts.includes(port));
    const attempts = await Promise.allSettled(
      (isFree ? ports : []).map((port) =>
        listenToHandOver(host, { host: `127.${tail}`, port }, (socket) => accept(socket, port)),
      ),
    );
    const listeners = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
    const listens = isFree && listeners.length === ports.length;
    if (listens) this.#listeners.push(...listeners);
    else await Promise.all(listeners.map((listener) => listener.close()));
    this.all.push({ host, address: `${listens ? 127 : 239}.${tail}` });
  }

  async close(): Promise<void> {
    await Promise.all(this.#listeners.splice(0).map((listener) => listener.close()));
  }

  #nextTail(): string {
    const number = this.#next++;
    return [number >> 16, (number >> 8) & 255, number & 255].join('.');
  }
}
