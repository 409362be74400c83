import type { Socket } from 'node:net';
import type { Trace } from '@rehearsal/core';
import { LOOPBACKS, PortTurn, probe } from '@rehearsal/deployers';
import {
  ADDON,
  isLoopbackHost,
  listenToHandOver,
  plainHost,
  STRIPPED,
  type Place,
  type Runtime,
} from '@rehearsal/redirects';
import { codeOf, messageOf } from '@rehearsal/support';
import type { Listener } from '@rehearsal/transport';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { FixedAddress } from '../definition/fixed-address';
import { allDone } from './all-done';
import type { Journal } from './journal';
import type { Services } from './services';
import { runtimeAt, type Dialler } from './dialler';

export interface RealPortSurroundings {
  readonly definition: Definition;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly services: Services;
  readonly signal: AbortSignal | undefined;
}

/** The started commands, each with its runtime. */
type Runtimes = ReadonlyMap<Player, Runtime>;

const TAKEN = 'another program has that port';
const WHY_DIRECT: Partial<Record<Runtime, string>> = {
  Java: 'is a Java program, whose channels take no proxy, as in Netty, Lettuce and Kafka',
  addon: ADDON,
  stripped: STRIPPED,
};

function portOf({ service }: Player): number | undefined {
  return service.options.port;
}

function runtimesAt(address: FixedAddress, diallers: readonly Dialler[]): Runtimes {
  return new Map(
    diallers.flatMap((dialler) => {
      const runtime = runtimeAt(dialler, address);
      return runtime ? [[dialler.plan.player, runtime]] : [];
    }),
  );
}

/** Those who may dial this loopback address past the gateway. */
function callersOf({ port }: FixedAddress, runtimes: Runtimes): [Player, Runtime][] {
  return [...runtimes].filter(([player, runtime]) => runtime !== 'preloaded' && portOf(player) !== port);
}

/**
 * Go and Ruby take no proxy to a loopback address, and Java's channels take none at all. For them the run listens at the address
 * itself, and asks the system who has called.
 */
export class RealPorts {
  readonly #listeners: Listener[] = [];
  readonly #served = new Set<FixedAddress>();
  #turn: PortTurn | undefined;
  #lent: number[] = [];

  constructor(
    private readonly surroundings: RealPortSurroundings,
    private readonly allowed: readonly Place[],
    private readonly lead: (caller: Player, socket: Socket, address: FixedAddress) => void,
  ) {}

  async open(diallers: readonly Dialler[]): Promise<void> {
    const { definition, trace, signal } = this.surroundings;
    const addresses = definition.addresses.filter((address) =>
      this.#isNeeded(address, runtimesAt(address, diallers)),
    );
    if (addresses.length === 0) return;
    const ports = addresses.map(({ port }) => port);
    // A run that came back for its services' ports could meet another that has those, and waits for these.
    this.#lent = definition.cast.players
      .flatMap((one) => portOf(one) ?? [])
      .filter((port) => !ports.includes(port));
    this.#turn = await PortTurn.take(trace, [...ports, ...this.#lent], { signal });
    for (const address of addresses) {
      const runtimes = runtimesAt(address, diallers);
      await this.#listen(address).catch(async ({ cause }: Error) => {
        this.#refuseGo(address, runtimes, codeOf(cause) === 'EADDRINUSE' ? TAKEN : messageOf(cause));
        // A port that is kept for root may have a listener too.
        const isTaken = codeOf(cause) === 'EADDRINUSE' || (await probe({ port: address.port })) === undefined;
        if (isTaken) this.#refuseStranger(address, runtimes);
      });
    }
  }

  /** Whether a connection past the gateway is caught at this loopback address, or the descriptor accepts that it is not. */
  covers(address: FixedAddress): boolean {
    return this.#served.has(address) || this.#isAllowed(address);
  }

  /** By now the services have their own turn. */
  noteStarted(): void {
    for (const port of this.#lent.splice(0)) this.#turn?.giveBack(port);
  }

  async close(): Promise<void> {
    await allDone(this.#listeners.map((listener) => listener.close()));
    this.#turn?.end();
  }

  #isAllowed({ host, port }: FixedAddress): boolean {
    return this.allowed.some((one) => one.host === plainHost(host) && one.port === port);
  }

  #isNeeded(address: FixedAddress, runtimes: Runtimes): boolean {
    if (!isLoopbackHost(plainHost(address.host))) return false;
    // macOS would let us listen in front of it, and our own way to it would then lead back here.
    if (this.#runsThere(address)) {
      const { kind, name } = address.owner;
      if (kind !== 'dependency') this.#refuseGo(address, runtimes, TAKEN);
      // No client of Kafka takes a proxy.
      if (/kafkas?:\/\//.test(this.surroundings.definition.options.brokers?.[name]?.url ?? ''))
        this.#refuseStranger(address, runtimes);
      return false;
    }
    const holders = [...runtimes.keys()].filter((player) => portOf(player) === address.port);
    const callers = callersOf(address, runtimes).map(([, runtime]) => runtime);
    const unmoved = holders.find((player) => ['Go', 'Java', 'stripped'].includes(runtimes.get(player) ?? ''));
    if (unmoved) this.#refuseGo(address, runtimes, `"${unmoved.name}" listens there itself`);
    const areMoved = holders.every((player) => runtimes.get(player) === 'preloaded');
    return !unmoved && (callers.includes('Go') || (callers.length > 0 && areMoved));
  }

  #refuseGo(address: FixedAddress, runtimes: Runtimes, cause: string): void {
    const { host, port, owner, site } = address;
    const [caller] = callersOf(address, runtimes).find(([, runtime]) => runtime === 'Go') ?? [];
    if (caller === undefined) return;
    throw site.error(
      `"${caller.name}" is a Go program, which dials ${host}:${port} past any proxy, and the run cannot listen there: ${cause}. ` +
        `Free the port, or take this address out and give callers \${${owner.name}.port} or a host name.`,
    );
  }

  /** The program that has the port may be the developer's own database, which a test must not write to. */
  #refuseStranger(address: FixedAddress, runtimes: Runtimes): void {
    const { host, port, site } = address;
    const [caller, runtime] = callersOf(address, runtimes)[0] ?? [];
    if (caller === undefined || this.#isAllowed(address)) return;
    const why =
      WHY_DIRECT[runtime ?? 'other'] ?? 'is not known to be Node or Python, so it may take no proxy';
    throw site.error(
      `another program listens at ${host}:${port}, and "${caller.name}" could reach it unrecorded: it ${why}. ` +
        `Free the port. If its clients do take the proxy, as JDBC drivers do, add network: { allow: ['${host}:${port}'] }.`,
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
    this.#served.add(address);
  }

  async #accept(socket: Socket, address: FixedAddress): Promise<void> {
    const { services, journal } = this.surroundings;
    const caller = await services.callerAt(socket);
    if (caller) return this.lead(caller, socket, address);
    const { owner, host, port } = address;
    journal.noteEvent(
      owner.name,
      `was not reached at ${host}:${port}: no command of the run holds the connection`,
    );
    socket.destroy();
  }
}
