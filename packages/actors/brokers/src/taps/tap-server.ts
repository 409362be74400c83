import { createServer, type Socket } from 'node:net';
import { hostInUrl, hostToDial } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { Listener, type ListenOptions } from '@rehearsal/transport';
import type { Party } from '../broker-event';
import { Link, type Addresses, type Endpoint, type Tap } from './link';

const HANG_UP_LIMIT = 500;

export interface TapSettings {
  readonly broker: URL;
  readonly dial: (broker: URL) => Socket;
  readonly listen: ListenOptions;
  readonly tap: (link: Link, party: Party) => Tap;
  readonly closed: () => void;
  readonly failed: (party: Party, error: unknown) => void;
}

interface Node {
  broker: URL;
  readonly listener: Promise<Listener>;
}

function endpointOf({ authority, port }: Listener): Endpoint {
  return { host: hostToDial(new URL(`tcp://${authority}`)), port };
}

/** The broker's address as one service knows it: whoever connects here is that service. */
export class TapServer implements Addresses {
  readonly party: Party;
  /** While set, connections are closed as they come. */
  isBlocked = false;
  readonly #settings: TapSettings;
  readonly #listener: Promise<Listener>;
  readonly #nodes = new Map<number, Node>();
  readonly #links = new Set<Link>();
  readonly #upstream = new Set<Socket>();

  constructor(party: Party, settings: TapSettings) {
    this.party = party;
    this.#settings = settings;
    const server = createServer((socket) => this.#accept(socket, settings.broker));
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

  async given(): Promise<Endpoint> {
    return endpointOf(await this.#listener);
  }

  async forNode(nodeId: number, { host, port }: Endpoint): Promise<Endpoint> {
    const broker = new URL(`${this.#settings.broker.protocol}//${hostInUrl(host)}:${port}`);
    const node: Node = this.#nodes.get(nodeId) ?? {
      broker,
      listener: Listener.open(
        createServer((socket) => this.#accept(socket, node.broker)),
        'The broker',
        { ...this.#settings.listen, port: undefined },
      ),
    };
    node.broker = broker;
    this.#nodes.set(nodeId, node);
    return endpointOf(await node.listener);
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
    const listeners = [this.#listener, ...[...this.#nodes.values()].map(({ listener }) => listener)];
    await Promise.allSettled(listeners.map(async (listener) => (await listener).close()));
  }

  #accept(socket: Socket, broker: URL): void {
    if (this.isBlocked) return void socket.destroy();
    const upstream = this.#settings.dial(broker);
    const link = new Link(socket, upstream, this);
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
