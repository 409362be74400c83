import type { Problem } from '@rehearsal/core';
import { LOOPBACK_NAMES } from '@rehearsal/http';
import {
  authorityOf,
  certify,
  hasKafkaAddon,
  plainHost,
  readPlace,
  RunFiles,
  runtimeOf,
  Switchboard,
  Trust,
  type Place,
  type Program,
  type RunCertificates,
  type TrustFiles,
} from '@rehearsal/redirects';
import type { Player } from '../definition/cast';
import { callerOf } from '../definition/reference';
import type { FixedAddress } from '../definition/fixed-address';
import { isStartedByRun, type ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import { allDone } from './all-done';
import type { Brokers } from './brokers';
import type { Casting } from './casting';
import type { Dependencies } from './dependencies';
import type { Dialler } from './dialler';
import { fillLaunch, hostsOf } from './fill-launch';
import type { Part } from './part';
import { RealPorts, type RealPortSurroundings } from './real-ports';
import type { Redirect } from './redirect';
import { RefusedCalls } from './refused-calls';
import type { Routes } from './routes';
import { advertisedIn } from './senders';
import { noteUncaughtWays } from './uncaught-ways';

export interface AddressSurroundings extends RealPortSurroundings {
  readonly casting: Casting;
  readonly allowed: readonly Place[];
  readonly routes: Routes;
  readonly brokers: Brokers;
  readonly dependencies: Dependencies;
}

function placeAt(url: string): Place {
  return readPlace(new URL(url).host, 80) as Place;
}

function programOf({ service }: Player, { env, command }: Launch): Program {
  return { env: { ...process.env, ...env }, command, cwd: service.options.cwd };
}

/** Leads each service from the fixed addresses to its own edges, and refuses its calls to other hosts. */
export class FixedAddresses implements Part {
  readonly #redirects = new Map<Player, Redirect[]>();
  readonly #switchboards = new Map<Player, Switchboard>();
  readonly #files = new RunFiles();
  readonly #refused: RefusedCalls;
  readonly #realPorts: RealPorts;
  #certificates: RunCertificates | undefined;
  #trust: Trust | undefined;

  constructor(private readonly surroundings: AddressSurroundings) {
    const { journal, allowed } = surroundings;
    this.#refused = new RefusedCalls(journal);
    this.#realPorts = new RealPorts(surroundings, allowed, (caller, socket, address) =>
      this.#switchboards.get(caller)?.connect(socket, address),
    );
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
    await this.#guardOtherWays();
  }

  noteSetUp(): void {
    this.#realPorts.noteStarted();
  }

  redirectsOf(player: Player): readonly Redirect[] {
    return this.#redirects.get(player) ?? [];
  }

  /** @param reserved The port that the run has reserved for it. */
  redirect({ player }: ServicePlan, reserved: number, launch: Launch): Launch {
    const switchboard = this.#switchboards.get(player);
    if (switchboard === undefined) return launch;
    const fixed = player.service.options.port;
    const own = fixed === undefined ? undefined : { fixed, reserved };
    const added = switchboard.variablesFor(programOf(player, launch), own);
    return { ...launch, env: { ...launch.env, ...added } };
  }

  reset(): void {
    this.#refused.reset();
  }

  problems(): Problem[] {
    return this.#refused.report();
  }

  async close(): Promise<void> {
    await allDone([this.#realPorts, ...this.#switchboards.values()].map((one) => one.close()));
    this.#files.remove();
  }

  /** Sees to the services that may dial past their switchboards. */
  async #guardOtherWays(): Promise<void> {
    const { surroundings } = this;
    const { definition, casting, trace } = surroundings;
    if (definition.addresses.length === 0) return;
    const diallers: Dialler[] = [];
    for (const plan of casting.started) {
      const { player, command } = plan;
      if (command === undefined && player.service.options.start === undefined) continue;
      const program = command && programOf(player, fillLaunch(plan, 0, surroundings));
      diallers.push({
        ...{ plan, hasLed: this.#switchboards.get(player)?.hasLed },
        runtime: program && (await runtimeOf(program)),
        hasKafkaAddon: program !== undefined && (await hasKafkaAddon(program)),
      });
    }
    await this.#realPorts.open(diallers);
    noteUncaughtWays(trace.vocabulary, {
      definition,
      started: casting.started,
      diallers,
      realPorts: this.#realPorts,
    });
  }

  async #openSwitchboard(player: Player): Promise<void> {
    const { definition, routes, allowed } = this.surroundings;
    const hasAddresses = definition.addresses.length > 0;
    if (!hasAddresses && player.service.options.port === undefined) return;
    const switchboard = new Switchboard({
      service: player.name,
      edges: this.redirectsOf(player).map(({ host, port, edge }) => ({
        ...{ host: plainHost(host), port },
        to: readPlace(edge) as Place,
      })),
      allowed,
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
  #ownWayTo(player: Player, port: number): Place | undefined {
    const { routes, casting, trace } = this.surroundings;
    const callee = advertisedIn(casting.started).find((one) => routes.find(one)?.interceptor.port === port);
    const route = callee && routes.find(callee, callerOf(player, callee));
    if (route === undefined) return undefined;
    const from = route.caller?.role;
    // That a service calls itself is not expected until it is seen.
    if (from !== undefined) trace.vocabulary.addLink({ from, to: route.callee.name });
    return placeAt(route.interceptor.localUrl);
  }

  async #edge(player: Player, { owner, host, port, isSecure }: FixedAddress): Promise<string | undefined> {
    const { routes, brokers, dependencies } = this.surroundings;
    if (owner.kind === 'partner') {
      const tls = isSecure ? this.#certificates?.tls : undefined;
      const route = await routes.edge(owner.callee, callerOf(player, owner.callee), tls);
      for (const name of plainHost(host) === 'localhost' ? LOOPBACK_NAMES : [host])
        route?.interceptor.answerTo(`${name}:${port}`);
      return route?.interceptor.localUrl;
    }
    if (owner.kind === 'broker') return brokers.tap(owner.name, callerOf(player));
    return dependencies.urlFor(owner.name, player.name);
  }
}
