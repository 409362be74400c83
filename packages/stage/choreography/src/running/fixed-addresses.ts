import type { Problem, Trace } from '@rehearsal/core';
import {
  authorityOf,
  certify,
  plainHost,
  readAllowList,
  readPlace,
  RunFiles,
  Switchboard,
  Trust,
  type Place,
  type RunCertificates,
  type TrustFiles,
} from '@rehearsal/redirects';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import { callerOf } from '../definition/reference';
import type { FixedAddress } from '../definition/fixed-address';
import { isStartedByRun, type ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import { allDone } from './all-done';
import type { Brokers } from './brokers';
import type { Casting } from './casting';
import type { Dependencies } from './dependencies';
import { hostsOf } from './fill-launch';
import type { Journal } from './journal';
import type { Part } from './part';
import { RefusedCalls } from './refused-calls';
import type { Routes } from './routes';

/** Where one service's dialling of a fixed address must lead. */
export interface Redirect {
  readonly host: string;
  readonly port: number;
  /** `host:port` of that service's own edge, for `Listener.at`. */
  readonly edge: string;
}

export interface AddressSurroundings {
  readonly definition: Definition;
  readonly casting: Casting;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly allow: readonly string[];
  readonly routes: Routes;
  readonly brokers: Brokers;
  readonly dependencies: Dependencies;
}

const LOCAL_NAMES = ['localhost', '127.0.0.1', '[::1]'];

function placeAt(url: string): Place {
  return readPlace(new URL(url).host, 80) as Place;
}

/** Leads each service from the fixed addresses to its own edges, and refuses its calls to other hosts. */
export class FixedAddresses implements Part {
  readonly #redirects = new Map<Player, Redirect[]>();
  readonly #switchboards = new Map<Player, Switchboard>();
  readonly #files = new RunFiles();
  readonly #refused: RefusedCalls;
  readonly #allowed: Place[];
  #certificates: RunCertificates | undefined;
  #trust: Trust | undefined;

  constructor(private readonly surroundings: AddressSurroundings) {
    const { definition, journal, allow } = surroundings;
    this.#refused = new RefusedCalls(journal);
    this.#allowed = readAllowList(allow, (problem) => definition.site.at('network', 'allow').error(problem));
  }

  /** Once it is open, if an address is secure. They are removed when the run stops. */
  get trustFiles(): TrustFiles | undefined {
    return this.#trust?.files;
  }

  async open(): Promise<void> {
    const { definition, casting } = this.surroundings;
    const secure = definition.addresses.filter(({ isSecure }) => isSecure).map(({ host }) => plainHost(host));
    if (secure.length > 0) {
      const twins = secure.includes('localhost') ? ['127.0.0.1', '::1'] : [];
      this.#certificates = await certify([...new Set([...secure, ...twins])]);
      this.#trust = new Trust(this.#certificates.ca, this.#files);
    }
    for (const plan of casting.started.filter(({ player }) => isStartedByRun(player.service))) {
      const { player, command } = plan;
      const redirects: Redirect[] = [];
      for (const address of definition.addresses) {
        const url = await this.#edge(player, address);
        if (url !== undefined)
          redirects.push({ host: address.host, port: address.port, edge: authorityOf(placeAt(url)) });
      }
      this.#redirects.set(player, redirects);
      if (command !== undefined) await this.#openSwitchboard(player);
    }
  }

  redirectsOf(player: Player): readonly Redirect[] {
    return this.#redirects.get(player) ?? [];
  }

  /** @param reserved The port that the run has reserved for it. */
  redirect({ player }: ServicePlan, reserved: number, launch: Launch): Launch {
    const switchboard = this.#switchboards.get(player);
    if (switchboard === undefined) return launch;
    const { port: fixed, cwd } = player.service.options;
    const program = { env: { ...process.env, ...launch.env }, command: launch.command, cwd };
    const added = switchboard.variablesFor(program, fixed === undefined ? undefined : { fixed, reserved });
    return { ...launch, env: { ...launch.env, ...added } };
  }

  reset(): void {
    this.#refused.reset();
  }

  problems(): Problem[] {
    return this.#refused.report();
  }

  async close(): Promise<void> {
    await allDone([...this.#switchboards.values()].map((switchboard) => switchboard.close()));
    this.#files.remove();
  }

  async #openSwitchboard(player: Player): Promise<void> {
    const { definition, routes } = this.surroundings;
    const hasAddresses = definition.addresses.length > 0;
    if (!hasAddresses && player.service.options.port === undefined) return;
    const switchboard = new Switchboard({
      service: player.name,
      edges: this.redirectsOf(player).map(({ host, port, edge }) => ({
        ...{ host: plainHost(host), port },
        to: readPlace(edge) as Place,
      })),
      allowed: this.#allowed,
      ourHosts: hostsOf(routes),
      takenPorts: definition.cast.players.flatMap(({ service }) => service.options.port ?? []),
      files: this.#files,
      trust: this.#trust,
      refuse: (place) => this.#refused.add(player.name, place),
      ownWayTo: (port) => this.#ownWayTo(player, port),
    });
    this.#switchboards.set(player, switchboard);
    if (hasAddresses) await switchboard.open();
  }

  /** A call that the gateway passed to an entrance would seem to come from the test's process. */
  async #ownWayTo(player: Player, port: number): Promise<Place | undefined> {
    const { routes } = this.surroundings;
    const callee = routes.entrances.find(({ interceptor }) => interceptor.port === port)?.callee;
    const route = callee && (await routes.edge(callee, callerOf(player, callee)));
    return route && placeAt(route.interceptor.localUrl);
  }

  async #edge(player: Player, { owner, host, port, isSecure }: FixedAddress): Promise<string | undefined> {
    const { routes, brokers, dependencies } = this.surroundings;
    if (owner.kind === 'partner') {
      const tls = isSecure ? this.#certificates?.tls : undefined;
      const route = await routes.edge(owner.callee, callerOf(player, owner.callee), tls);
      for (const name of plainHost(host) === 'localhost' ? LOCAL_NAMES : [host])
        route?.interceptor.answerTo(`${name}:${port}`);
      return route?.interceptor.localUrl;
    }
    if (owner.kind === 'broker') return brokers.tap(owner.name, callerOf(player));
    return dependencies.urlFor(owner.name, player.name);
  }
}
