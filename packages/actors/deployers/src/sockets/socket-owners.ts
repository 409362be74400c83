import type { Socket } from 'node:net';
import { clock } from '@rehearsal/support';
import { hasProc } from '../process/process-table';
import { lsofSockets, netstatSockets } from './listed-sockets';
import { procSockets } from './proc-sockets';
import { keyOf, plainHost, type OwnedSocket, type Ports, type SocketTable } from './socket-table';

/** After a look at the system, the next waits this many times as long as it took, up to a limit. */
const REST = 3;
const LONGEST_REST = 50;

function systemTable(): SocketTable {
  if (hasProc()) return procSockets;
  return process.platform === 'win32' ? netstatSockets : lsofSockets;
}

/** Asks the system which of our commands holds a socket. A command is known by its leader, the process that we started. */
export class SocketOwners {
  #next: { readonly wanted: Ports[]; readonly found: Promise<Map<string, OwnedSocket>> } | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #restUntil = 0;

  /** @param leaders Those of the commands that run now. */
  constructor(
    private readonly leaders: () => readonly number[],
    private readonly table: SocketTable = systemTable(),
  ) {}

  /** The leader at the other end of a connection that we have accepted. Undefined for a stranger, and one that has hung up. */
  async callerOf({
    remoteAddress,
    remotePort,
    localAddress,
    localPort,
  }: Socket): Promise<number | undefined> {
    if (!remoteAddress || !remotePort || !localAddress || !localPort) return undefined;
    const ports = { port: remotePort, peerPort: localPort };
    const found = (await this.#lookUp(ports)).get(keyOf(ports));
    const isSame = found?.host === plainHost(remoteAddress) && found.peerHost === plainHost(localAddress);
    return isSame ? found.leader : undefined;
  }

  /** The addresses at which the commands listen on this port, such as `127.0.0.1`, `0.0.0.0` or `::`. */
  async listenersOn(port: number): Promise<string[]> {
    return (await this.#read([{ port, peerPort: 0 }])).map(({ host }) => host);
  }

  /**
   * The connections that come during one look at the system, or the rest after it, share the next. Node accepts one
   * in each turn, so with no rest each would have a look of its own, and a burst would never be caught up with.
   */
  #lookUp(ports: Ports): Promise<Map<string, OwnedSocket>> {
    if (this.#next === undefined) {
      const wanted: Ports[] = [];
      const found = this.#last.then(async () => {
        if (clock.now() < this.#restUntil) await clock.sleep(this.#restUntil - clock.now());
        this.#next = undefined;
        const began = clock.now();
        const sockets = await this.#read(wanted);
        this.#restUntil = clock.now() + Math.min(REST * (clock.now() - began), LONGEST_REST);
        return new Map(sockets.map((socket) => [keyOf(socket), socket]));
      });
      this.#next = { wanted, found };
      this.#last = found;
    }
    this.#next.wanted.push(ports);
    return this.#next.found;
  }

  /** A system that will not say leaves the owner unknown. */
  async #read(wanted: readonly Ports[]): Promise<OwnedSocket[]> {
    const leaders = this.leaders();
    return leaders.length === 0 ? [] : this.table(wanted, leaders).catch(() => []);
  }
}
