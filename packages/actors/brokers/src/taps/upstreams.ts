import type { Socket } from 'node:net';
import { describeConnectionFailure } from '@rehearsal/http';
import { clock, codeOf, ConnectionError, messageOf } from '@rehearsal/support';
import type { AdapterSettings } from '../adapter';
import { hostsOf } from '../bootstrap-url';

const HANG_UP_LIMIT = 500;

/** One broker of a cluster, at the address that it advertises. */
export interface Node {
  readonly id: number;
  readonly url: URL;
}

/** Resolves to false if it was we who closed it meanwhile. */
function whenConnected(socket: Socket, timeout: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(timeout, () => socket.destroy(new Error(`no answer came in ${timeout} ms`)));
    socket.once('encrypted' in socket ? 'secureConnect' : 'connect', () => {
      cancel();
      resolve(true);
    });
    socket.on('error', reject).once('close', () => {
      cancel();
      resolve(false);
    });
  });
}

function unreachable({ id, url }: Node, cause: unknown): ConnectionError {
  const where = `The cluster advertises its node ${id} at ${url.host}, which`;
  const message = /CERT|SIGNATURE|UNKNOWN_CA/.test(codeOf(cause) ?? '')
    ? `${where} ${describeConnectionFailure(cause)}`
    : `${where} cannot be reached from here (${codeOf(cause) ?? messageOf(cause)}). In "advertised.listeners", give each broker an address that this machine can reach, such as a port that its container publishes.`;
  return new ConnectionError(message, { cause });
}

/** The connections that we make to the broker on behalf of services. */
export class Upstreams {
  readonly #sockets = new Set<Socket>();
  /** By its address, whether a node has ever answered. One that has is only down, and clients cope with that. */
  readonly #hasAnswered = new Map<string, boolean>();
  /** The one that answered last comes first. */
  #hosts: readonly URL[];
  #isOpen = true;

  constructor(
    readonly broker: URL,
    private readonly settings: Pick<AdapterSettings, 'dial' | 'timeout'>,
  ) {
    this.#hosts = hostsOf(broker);
  }

  /** Of several hosts, to the first that answers, if any does. */
  toAny(): Socket | Promise<Socket | undefined> {
    return this.#hosts.length === 1 ? this.#dial(this.broker) : this.#fallOver();
  }

  toNode(node: Node, failed: (error: ConnectionError) => void): Socket {
    const socket = this.#dial(node.url);
    whenConnected(socket, this.settings.timeout).then(
      (isConnected) => isConnected && this.#hasAnswered.set(node.url.host, true),
      (cause: unknown) => {
        if (this.#isOpen && !this.#hasAnswered.get(node.url.host)) failed(unreachable(node, cause));
      },
    );
    return socket;
  }

  /** Tries a node when it is first heard of, so that its later outage is not taken for a wrong address. */
  meet(node: Node): void {
    if (!this.#isOpen || this.#hasAnswered.has(node.url.host)) return;
    this.#hasAnswered.set(node.url.host, false);
    const socket = this.toNode(node, () => {});
    socket.resume().once('encrypted' in socket ? 'secureConnect' : 'connect', () => socket.end());
  }

  /** Once the broker has hung up too, it has taken back what the services held, and published their wills. */
  async close(): Promise<void> {
    this.#isOpen = false;
    const closings = [...this.#sockets].map((socket) => new Promise((done) => socket.once('close', done)));
    const cancel = clock.after(HANG_UP_LIMIT, () => this.#sockets.forEach((socket) => socket.destroy()));
    await Promise.all(closings);
    cancel();
  }

  async #fallOver(): Promise<Socket | undefined> {
    const hosts = this.#hosts;
    for (const host of hosts) {
      if (!this.#isOpen) break;
      const socket = this.#dial(host);
      if (!(await whenConnected(socket, this.settings.timeout / hosts.length).catch(() => false))) continue;
      this.#hosts = [host, ...hosts.filter((other) => other !== host)];
      return socket;
    }
    return undefined;
  }

  #dial(url: URL): Socket {
    const socket = this.settings.dial(url);
    this.#sockets.add(socket);
    return socket.once('close', () => this.#sockets.delete(socket));
  }
}
