import type { AddressInfo, Server, Socket } from 'node:net';
import { hostInUrl } from '@rehearsal/http';
import { clock, codeOf, ConnectionError, messageOf, UsageError } from '@rehearsal/support';

/** Where a server of ours listens. */
export interface ListenOptions {
  /** Default: a free one. */
  readonly port?: number | undefined;
  /** The address to bind. Default: `127.0.0.1`. */
  readonly host?: string | undefined;
  /** The host to put in its URLs, where others reach it by another name, as from a container. */
  readonly advertisedHost?: string | undefined;
}

export const LISTEN_OPTION_NAMES = ['port', 'host', 'advertisedHost'] as const;

const LOOPBACK = '127.0.0.1';

/** Digits in a string are taken too, since a port often comes from the environment. */
export function checkPort(port: number | string): number {
  if (/^\d+$/.test(String(port)) && Number(port) <= 65535) return Number(port);
  throw new UsageError(`A port is a whole number from 0 to 65535, not ${String(port)}.`);
}

function listenFailure(owner: string, address: string, error: unknown): ConnectionError {
  const cause =
    codeOf(error) === 'EADDRINUSE'
      ? 'the port is in use. Leave the port out to get a free one.'
      : messageOf(error);
  return new ConnectionError(`${owner} cannot listen on ${address}: ${cause}`, { cause: error });
}

function keepWhileOpen(sockets: Set<Socket>, socket: Socket): void {
  if (!sockets.has(socket)) socket.once('close', () => sockets.delete(socket));
  sockets.add(socket);
}

const listening = new Map<string, Listener>();

/** The life of any TCP server of ours: loopback by default, and a close that leaves no connection behind. */
export class Listener {
  readonly port: number;
  /** `host:port`, as others are told. */
  readonly authority: string;
  /** `host:port`, as this process reaches it. */
  readonly localAuthority: string;
  #closed: Promise<void> | undefined;

  private constructor(
    private readonly server: Server,
    private readonly sockets: Set<Socket>,
    { host = LOOPBACK, advertisedHost }: ListenOptions,
  ) {
    const reachable = host === '0.0.0.0' || host === '::' ? LOOPBACK : host;
    this.port = (server.address() as AddressInfo).port;
    this.localAuthority = `${hostInUrl(reachable)}:${this.port}`;
    this.authority = `${hostInUrl(advertisedHost ?? reachable)}:${this.port}`;
    listening.set(this.localAuthority, this).set(this.authority, this);
  }

  /** The server of this process that listens at `host:port`. */
  static at(authority: string): Listener | undefined {
    return listening.get(authority);
  }

  /**
   * @param owner Names the server in errors, such as `The registry mock`.
   * @param formerPort Where any port will do, this one is tried first.
   */
  static async open(
    server: Server,
    owner: string,
    options: ListenOptions = {},
    formerPort = 0,
  ): Promise<Listener> {
    const { host = LOOPBACK } = options;
    const port = checkPort(options.port ?? 0);
    const sockets = new Set<Socket>();
    server.on('connection', (socket) => keepWhileOpen(sockets, socket));
    const listen = (at: number): Promise<void> =>
      new Promise((resolve, reject) => {
        server.on('error', (error) => reject(listenFailure(owner, `${hostInUrl(host)}:${at}`, error)));
        server.listen({ port: at, host, backlog: 4096 }, resolve);
      });
    await (port === 0 && formerPort !== 0 ? listen(formerPort).catch(() => listen(0)) : listen(port));
    return new Listener(server, sockets, options);
  }

  /** Serves a connection that another server has accepted. It must be paused, and allow a half-close. */
  adopt(socket: Socket): void {
    this.server.emit('connection', socket);
    if (socket.listenerCount('data') > 0) socket.resume();
  }

  /**
   * From now on, each connection waits until `choose` has said who is to serve it. With no answer, this one does.
   * The result has it serve a connection with no questions asked.
   */
  divert(choose: (socket: Socket) => Promise<Listener | undefined>): (socket: Socket) => void {
    const { server } = this;
    const handlers = server.listeners('connection');
    const serve = (socket: Socket): void => {
      for (const handler of handlers) handler.call(server, socket);
    };
    server.removeAllListeners('connection').on('connection', (socket) => {
      keepWhileOpen(this.sockets, socket);
      const hangUp = (): void => void socket.destroy();
      socket.on('error', hangUp).on('end', hangUp);
      void choose(socket).then((other) => {
        if (socket.destroyed) return;
        socket.off('error', hangUp).off('end', hangUp);
        if (other) other.adopt(socket);
        else serve(socket);
      }, hangUp);
    });
    return serve;
  }

  async close(): Promise<void> {
    for (const authority of [this.authority, this.localAuthority])
      if (listening.get(authority) === this) listening.delete(authority);
    this.#closed ??= new Promise((resolve) => {
      this.server.close(() => resolve());
      for (const socket of this.sockets) socket.destroy();
    });
    await this.#closed;
    // Clients in this process must hear of it, or their next request would go down a dead connection.
    // That takes two turns, and two more through an interceptor.
    for (let turn = 0; turn < 4; turn++) await clock.nextTurn();
  }
}
