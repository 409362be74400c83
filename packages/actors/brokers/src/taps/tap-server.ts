import { createServer, type Socket } from 'node:net';
import { clock } from '@rehearsal/support';
import { Listener, type ListenOptions } from '@rehearsal/transport';
import type { Party } from '../broker-event';
import { Link, type Tap } from './link';

const HANG_UP_LIMIT = 500;

export interface TapSettings {
  readonly broker: URL;
  readonly dial: () => Socket;
  readonly listen: ListenOptions;
  readonly tap: (link: Link, party: Party) => Tap;
  readonly closed: () => void;
  readonly failed: (party: Party, error: unknown) => void;
}

/** The broker's address as one service knows it: whoever connects here is that service. */
export class TapServer {
  readonly party: Party;
  /** While set, connections are closed as they come. */
  isBlocked = false;
  readonly #settings: TapSettings;
  readonly #listener: Promise<Listener>;
  readonly #links = new Set<Link>();
  readonly #upstream = new Set<Socket>();

  constructor(party: Party, settings: TapSettings) {
    this.party = party;
    this.#settings = settings;
    const server = createServer((socket) => this.#accept(socket));
    this.#listener = Listener.open(server, 'The broker', settings.listen);
  }

  get isConnected(): boolean {
    return this.#links.size > 0;
  }

  /** The broker's own URL, with its credentials, virtual host and query, at our host and port. */
  async url(): Promise<string> {
    const { protocol, username, password, pathname, search } = this.#settings.broker;
    const credentials = username || password ? `${username}${password && `:${password}`}@` : '';
    const { authority } = await this.#listener;
    return `${protocol.replace('s:', ':')}//${credentials}${authority}${pathname}${search}`;
  }

  cut(): void {
    for (const link of this.#links) link.cut();
  }

  async close(): Promise<void> {
    this.isBlocked = true;
    this.cut();
    // Once the broker has hung up too, it has taken back what the service held, and published its will.
    const closings = [...this.#upstream].map(
      (socket) => new Promise((resolve) => socket.once('close', resolve)),
    );
    const cancel = clock.after(HANG_UP_LIMIT, () => this.#upstream.forEach((socket) => socket.destroy()));
    await Promise.all(closings);
    cancel();
    const listener = await this.#listener.catch(() => undefined);
    await listener?.close();
  }

  #accept(socket: Socket): void {
    if (this.isBlocked) return void socket.destroy();
    const upstream = this.#settings.dial();
    const link = new Link(socket, upstream);
    this.#upstream.add(upstream);
    upstream.on('close', () => this.#upstream.delete(upstream));
    this.#links.add(link);
    link.run(this.#settings.tap(link, this.party), {
      closed: () => {
        this.#links.delete(link);
        this.#settings.closed();
      },
      failed: (error) => this.#settings.failed(this.party, error),
    });
  }
}
