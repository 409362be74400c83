import { isIP, type Socket } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import type { Listener } from '@rehearsal/transport';
import { Aliases } from './aliases';
import { javaProperty, type Program } from './environment/program';
import { readNamedFile, type RunFiles } from './environment/run-files';
import { usersProxy } from './environment/users-proxy';
import {
  javaProxyProperties,
  javaVariables,
  preloadVariables,
  proxyVariables,
} from './environment/variables';
import { openGateway } from './gateway/gateway';
import { reach, type Onward, type Operator, type Way } from './gateway/operator';
import { dialDirectly, dialThrough, overTls } from './gateway/outside';
import {
  ANY_PORT,
  decide,
  isLoopbackHost,
  LOOPBACK,
  plainHost,
  type Place,
  type RedirectTable,
  type Verdict,
} from './table';
import type { Trust } from './trust/trust';

export interface SwitchboardSettings extends Pick<RedirectTable, 'edges' | 'allowed'> {
  readonly service: string;
  /** Those at which the run's servers are reached. */
  readonly ourHosts: readonly string[];
  /** The fixed ports of the run's services. */
  readonly takenPorts: readonly number[];
  readonly files: RunFiles;
  readonly trust: Trust | undefined;
  /** Notes a refusal, and gives its reason. */
  readonly refuse: (place: Place) => string;
  /** The service's own way to a server on this machine, if it has one. */
  readonly ownWayTo: (port: number) => Place | undefined;
}

function namesOfThisMachine(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((all = []) =>
    all.map(({ address }) => address),
  );
  return [hostname(), ...addresses];
}

/** Leads all of one service's connections to where they belong, in whatever runtime it is written. */
export class Switchboard implements Operator {
  /** Whether the service has been seen to take the gateway to an edge, at a loopback address and at another. */
  readonly hasLed = { loopback: false, other: false };
  readonly #aliases: Aliases;
  readonly #onward = new Set<Socket>();
  #table: RedirectTable;
  #gateway: Listener | undefined;
  #program: Program = { env: {}, command: [] };

  constructor(private readonly settings: SwitchboardSettings) {
    const { edges, allowed, ourHosts, takenPorts } = settings;
    const local = [...new Set([...namesOfThisMachine(), ...ourHosts].map(plainHost))];
    this.#aliases = new Aliases(takenPorts);
    this.#table = { edges, allowed, local, aliases: this.#aliases.all };
  }

  /** Without it, only the service's own port is moved. */
  async open(): Promise<void> {
    const { edges, allowed, service } = this.settings;
    this.#gateway = await openGateway(`The gateway of "${service}"`, this);
    this.#table = { ...this.#table, gateway: this.#gateway.port };
    const places = [...edges, ...allowed.filter(({ host }) => !this.#table.local.includes(host))];
    for (const host of new Set(places.map((place) => place.host))) {
      if (host === 'localhost' || isIP(host)) continue;
      const ports = places
        .filter((one) => one.host === host && one.port !== ANY_PORT)
        .map(({ port }) => port);
      await this.#aliases.add(host, [...new Set(ports)], (caller, port) =>
        this.connect(caller, { host, port }),
      );
    }
  }

  /** What to add to the environment of one of the service's nodes. */
  variablesFor(program: Program, own: RedirectTable['own']): Record<string, string> {
    const { files, trust, edges, ourHosts } = this.settings;
    const { env } = program;
    this.#program = program;
    this.#table = { ...this.#table, own: this.#table.own ?? own };
    const preloads = preloadVariables(env, { ...this.#table, own }, files.pythonFolder);
    if (this.#gateway === undefined) return preloads;
    const { port } = this.#gateway;
    // A proxy's exceptions are whole hosts, so one fixed address on loopback brings all of it to the gateway.
    const needsLoopback = own !== undefined || edges.some(({ host }) => isLoopbackHost(host));
    const exempt = needsLoopback ? [] : [...new Set([...ourHosts, '::1'])];
    return {
      ...preloads,
      ...proxyVariables(env, port, exempt),
      ...trust?.variablesFor(program),
      ...javaVariables(env, {
        ...javaProxyProperties(port, exempt),
        'jdk.net.hosts.file': files.write('hosts', this.#hostsFile(program)),
        ...trust?.javaPropertiesFor(program),
      }),
    };
  }

  /** Takes a paused connection that was made to a named or an allowed place. */
  connect(caller: Socket, place: Place): void {
    const verdict = decide(this.#table, place);
    // Passed on, a connection to a real port would come back here.
    if (verdict.kind === 'local') return void caller.destroy();
    reach(this, verdict, 'tcp').then(
      (join) => join(caller),
      () => caller.destroy(),
    );
  }

  decide(place: Place): Verdict {
    const verdict = decide(this.#table, place);
    if (verdict.kind === 'edge')
      this.hasLed[isLoopbackHost(plainHost(place.host)) ? 'loopback' : 'other'] = true;
    const isHere = verdict.kind === 'local' && plainHost(verdict.host) === 'localhost';
    const edge = isHere ? this.settings.ownWayTo(verdict.port) : undefined;
    return edge ? { kind: 'edge', ...edge } : verdict;
  }

  refuse(place: Place): string {
    return this.settings.refuse(place);
  }

  async dial(verdict: Verdict, way: Way): Promise<Onward> {
    const onward = await this.#dial(verdict, way);
    const { socket } = onward;
    this.#onward.add(socket.once('close', () => this.#onward.delete(socket)));
    if (this.#gateway === undefined) socket.destroy();
    return onward;
  }

  secure(socket: Socket, host: string): Socket {
    const bundle = this.settings.trust?.bundleFor(this.#program);
    return overTls(socket, host, bundle === undefined ? undefined : [bundle]);
  }

  async close(): Promise<void> {
    const gateway = this.#gateway;
    this.#gateway = undefined;
    for (const socket of this.#onward) socket.destroy();
    await Promise.all([gateway?.close(), this.#aliases.close()]);
  }

  async #dial(verdict: Verdict, way: Way): Promise<Onward> {
    const isProxied = verdict.kind === 'allowed' && way !== 'tcp';
    const proxy = isProxied && usersProxy(this.#program, way === 'request' ? 'http' : 'https', verdict);
    if (proxy) return dialThrough(proxy, verdict, way);
    const { own } = this.#table;
    const dialling = dialDirectly(verdict);
    if (verdict.kind !== 'own' || own === undefined) return { socket: await dialling };
    // Only Node and Python are moved from their fixed port.
    return { socket: await dialling.catch(() => dialDirectly({ host: 'localhost', port: own.fixed })) };
  }

  /** With it, Java asks neither DNS nor the system's own file. */
  #hostsFile(program: Program): string {
    const { aliases, local } = this.#table;
    const isTaken = (name: string): boolean => aliases.some(({ host }) => host === name);
    const names = [hostname(), ...local].filter((name) => !isIP(name) && !isTaken(name));
    return [
      ...aliases.map(({ host, address }) => `${address} ${host}`),
      readNamedFile(program, javaProperty(program, 'jdk.net.hosts.file'))?.toString() ?? '',
      ...[...new Set(['localhost', ...names])].map((name) => `${LOOPBACK} ${name}`),
      '',
    ].join('\n');
  }
}
