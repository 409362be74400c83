import { createServer, type Socket } from 'node:net';
import { isPromise } from 'node:util/types';
import { hostInUrl, hostToDial, type ServerTls } from '@rehearsal/http';
import { messageOf, ProtocolError, UsageError } from '@rehearsal/support';
import { handshaker, Listener, peekOpening, type ListenOptions } from '@rehearsal/transport';
import type { Party } from '../broker-event';
import { Link, type Addresses, type Endpoint, type Tap } from './link';
import type { Node, Upstreams } from './upstreams';

const TLS_HANDSHAKE = 0x16;

export interface TapSettings {
  readonly upstreams: Upstreams;
  readonly listen: ListenOptions;
  readonly serverTls: ServerTls | undefined;
  readonly tap: (link: Link, party: Party) => Tap;
  readonly closed: () => void;
  readonly failed: (party: Party, error: unknown) => void;
}

/** Takes the port of a listener of ours before a party is told of it, and gives the host, or both, that lead there. */
export type KnownAs = (port: number) => Promise<string | Endpoint>;

/** The broker's address as one service knows it: whoever connects here is that service. */
export class TapServer implements Addresses {
  readonly party: Party;
  /** While set, connections are closed as they come. */
  isBlocked = false;
  /** For a party that reaches us by way of something else, as from a container. */
  knownAs: KnownAs | undefined;
  readonly #settings: TapSettings;
  readonly #listener: Promise<Listener>;
  readonly #nodes = new Map<number, Node>();
  readonly #nodeListeners = new Map<number, Promise<Listener>>();
  readonly #links = new Set<Link>();
  #isClosed = false;

  constructor(party: Party, settings: TapSettings) {
    this.party = party;
    this.#settings = settings;
    this.#listener = this.#listen(settings.listen.port);
  }

  get isConnected(): boolean {
    return this.#links.size > 0;
  }

  /** The broker's own URL, with its credentials, virtual host and query, at our host and port. */
  async url(): Promise<string> {
    const { protocol, username, password, pathname, search } = this.#settings.upstreams.broker;
    const credentials = username || password ? `${username}${password && `:${password}`}@` : '';
    const { authority } = await this.#listener;
    return `${protocol.replace('s:', ':')}//${credentials}${authority}${pathname}${search}`;
  }

  async given(): Promise<Endpoint> {
    return this.#endpointOf(await this.#listener);
  }

  async forNode(id: number, { host, port }: Endpoint): Promise<Endpoint> {
    if (this.#isClosed) return this.given();
    const { upstreams } = this.#settings;
    const url = `${upstreams.broker.protocol}//${hostInUrl(host)}:${port}`;
    if (!URL.canParse(url))
      throw new ProtocolError(
        `The cluster advertises its node ${id} at "${host}:${port}", which is no address.`,
      );
    const node = { id, url: new URL(url) };
    this.#nodes.set(id, node);
    upstreams.meet(node);
    const listener = this.#nodeListeners.get(id) ?? this.#listen(undefined, id);
    this.#nodeListeners.set(id, listener);
    return this.#endpointOf(await listener);
  }

  cut(): void {
    for (const link of this.#links) link.cut();
  }

  /** Cuts the party off for good. Its ports stay ours until `close`. */
  shut(): void {
    this.#isClosed = true;
    this.cut();
  }

  async close(): Promise<void> {
    const listeners = [this.#listener, ...this.#nodeListeners.values()];
    await Promise.allSettled(listeners.map(async (listener) => (await listener).close()));
  }

  get #isRefusing(): boolean {
    return this.isBlocked || this.#isClosed;
  }

  async #endpointOf({ authority, port }: Listener): Promise<Endpoint> {
    const known = (await this.knownAs?.(port)) ?? hostToDial(new URL(`tcp://${authority}`));
    return typeof known === 'string' ? { host: known, port } : known;
  }

  #listen(port: number | undefined, nodeId?: number): Promise<Listener> {
    const { listen, serverTls } = this.#settings;
    const accept = (socket: Socket): void => this.#accept(socket, nodeId);
    const server = createServer(serverTls ? alsoWithTls(serverTls, accept) : accept);
    return Listener.open(server, 'The broker', { ...listen, port });
  }

  #accept(socket: Socket, nodeId: number | undefined): void {
    if (this.#isRefusing) return void socket.destroy();
    const { upstreams, failed } = this.#settings;
    const node = nodeId === undefined ? undefined : this.#nodes.get(nodeId);
    const upstream = node ? upstreams.toNode(node, (error) => failed(this.party, error)) : upstreams.toAny();
    if (!isPromise(upstream)) return this.#link(socket, upstream);
    socket.on('error', () => socket.destroy());
    void upstream.then((found) => {
      if (found && !this.#isRefusing && !socket.destroyed) return this.#link(socket, found);
      for (const one of [socket, found]) one?.destroy();
    });
  }

  #link(socket: Socket, upstream: Socket): void {
    const link = new Link(socket, upstream, this);
    this.#links.add(link);
    link.run(this.#settings.tap(link, this.party), {
      closed: () => {
        this.#links.delete(link);
        this.#settings.closed();
      },
      failed: (error) => this.#settings.failed(this.party, error),
    });
    socket.resume();
  }
}

function alsoWithTls(tls: ServerTls, accept: (socket: Socket) => void): (socket: Socket) => void {
  try {
    const shakeHands = handshaker(tls, accept);
    return (socket) =>
      peekOpening(socket, ([first]) => (first === TLS_HANDSHAKE ? shakeHands : accept)(socket));
  } catch (cause) {
    throw new UsageError(`"serverTls" cannot be used. ${messageOf(cause)}`, { cause });
  }
}
