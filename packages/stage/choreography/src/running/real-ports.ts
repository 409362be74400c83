import type { Socket } from 'node:net';
import type { Trace } from '@rehearsal/core';
import { LOOPBACKS, PortTurn, SocketOwners } from '@rehearsal/deployers';
import { isLoopbackHost, listenToHandOver, plainHost } from '@rehearsal/redirects';
import { codeOf, messageOf } from '@rehearsal/support';
import type { Listener } from '@rehearsal/transport';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { FixedAddress } from '../definition/fixed-address';
import { allDone } from './all-done';
import type { Journal } from './journal';
import type { Services } from './services';

export interface RealPortSurroundings {
  readonly definition: Definition;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly services: Services;
  readonly signal: AbortSignal | undefined;
}

/** The started commands, each with its runtime if that may dial a loopback address past the gateway. */
export type Runtimes = ReadonlyMap<Player, 'Go' | 'Java' | undefined>;

const TAKEN = 'another program has that port';

function portOf({ service }: Player): number | undefined {
  return service.options.port;
}

/**
 * Go takes no proxy to a loopback address, and Java's channels take none at all. For them the run listens at the address
 * itself, and asks the system who has called.
 */
export class RealPorts {
  readonly #listeners: Listener[] = [];
  readonly #owners = new SocketOwners(() => [...this.surroundings.services.byLeader().keys()]);
  #turn: PortTurn | undefined;
  #lent: number[] = [];

  constructor(
    private readonly surroundings: RealPortSurroundings,
    private readonly lead: (caller: Player, socket: Socket, address: FixedAddress) => void,
  ) {}

  async open(runtimes: Runtimes): Promise<void> {
    const { definition, trace, signal } = this.surroundings;
    const addresses = definition.addresses.filter((address) => this.#isNeeded(address, runtimes));
    if (addresses.length === 0) return;
    const ports = addresses.map(({ port }) => port);
    // A run that came back for its services' ports could meet another that has those, and waits for these.
    this.#lent = definition.cast.players
      .flatMap((one) => portOf(one) ?? [])
      .filter((port) => !ports.includes(port));
    this.#turn = await PortTurn.take(trace, [...ports, ...this.#lent], { signal });
    for (const address of addresses) {
      await this.#listen(address).catch(({ cause }: Error) =>
        this.#refuseGo(address, runtimes, codeOf(cause) === 'EADDRINUSE' ? TAKEN : messageOf(cause)),
      );
    }
  }

  /** By now the services have their own turn. */
  noteStarted(): void {
    for (const port of this.#lent.splice(0)) this.#turn?.giveBack(port);
  }

  async close(): Promise<void> {
    await allDone(this.#listeners.map((listener) => listener.close()));
    this.#turn?.end();
  }

  #isNeeded(address: FixedAddress, runtimes: Runtimes): boolean {
    if (!isLoopbackHost(plainHost(address.host))) return false;
    // macOS would let us listen in front of it, and our own way to it would then lead back here.
    if (this.#runsThere(address)) {
      if (address.owner.kind !== 'dependency') this.#refuseGo(address, runtimes, TAKEN);
      return false;
    }
    const holders = [...runtimes.keys()].filter((player) => portOf(player) === address.port);
    const callers = [...runtimes].flatMap(([player, runtime]) =>
      holders.includes(player) ? [] : (runtime ?? []),
    );
    const unmoved = holders.find((player) => runtimes.get(player) !== undefined);
    if (unmoved) this.#refuseGo(address, runtimes, `"${unmoved.name}" listens there itself`);
    return !unmoved && (callers.includes('Go') || (callers.length > 0 && holders.length === 0));
  }

  /** Most Java clients do take the gateway, so a run with those goes on. */
  #refuseGo({ host, port, owner, site }: FixedAddress, runtimes: Runtimes, cause: string): void {
    const [caller] = [...runtimes].find(([one, runtime]) => runtime === 'Go' && portOf(one) !== port) ?? [];
    if (caller === undefined) return;
    throw site.error(
      `"${caller.name}" is a Go program, which dials ${host}:${port} past any proxy, and the run cannot listen there: ${cause}. ` +
        `Free the port, or take this address out and give callers \${${owner.name}.port} or a host name.`,
    );
  }

  /** Whether its owner is a server that runs already, at this very address. */
  #runsThere({ owner, port }: FixedAddress): boolean {
    const { dependencies, brokers } = this.surroundings.definition.options;
    const stated =
      owner.kind === 'partner'
        ? owner.callee.player?.service.options.endpoint
        : (dependencies?.[owner.name]?.endpoint ?? brokers?.[owner.name]?.url);
    return new RegExp(`(localhost|127\\.0\\.0\\.1|\\[::1\\]):${port}\\b`).test(stated ?? '');
  }

  async #listen(address: FixedAddress): Promise<void> {
    const plain = plainHost(address.host);
    const accept = (socket: Socket): void => void this.#accept(socket, address);
    const opened: Listener[] = [];
    for (const host of plain.endsWith('localhost') ? LOOPBACKS : [plain]) {
      try {
        opened.push(await listenToHandOver('The run', { host, port: address.port }, accept));
      } catch (error) {
        // A machine may have no IPv6.
        if (host === '::1' && codeOf((error as Error).cause) !== 'EADDRINUSE') continue;
        await allDone(opened.map((listener) => listener.close()));
        throw error;
      }
    }
    this.#listeners.push(...opened);
  }

  async #accept(socket: Socket, address: FixedAddress): Promise<void> {
    const { services, journal, trace } = this.surroundings;
    const asking = this.#owners.callerOf(socket);
    void trace.recorder.whileHeldUp(asking);
    const leader = await asking;
    const caller = leader === undefined ? undefined : services.byLeader().get(leader)?.plan.player;
    if (caller) return this.lead(caller, socket, address);
    const { owner, host, port } = address;
    journal.noteEvent(
      owner.name,
      `was not reached at ${host}:${port}: no command of the run holds the connection`,
    );
    socket.destroy();
  }
}
