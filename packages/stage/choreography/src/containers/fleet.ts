import type { ComposeService } from '@rehearsal/compose';
import type { ContainerPlan, Project } from '@rehearsal/containers';
import { lazy } from '@rehearsal/support';
import type { Player } from '../definition/cast';
import type { ServerPlan } from '../definition/server-plan';
import { readinessOf, type ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import type { NodeSettings } from '../nodes/node-settings';
import { proxyExemption } from '../nodes/proxy-exemption';
import { allDone } from '../running/all-done';
import type { Border } from './border';
import { containerEnvironment, RUN_HOST } from './container-environment';
import { ContainerNode, type ContainerNodeOptions } from './container-node';
import { containerTrust } from './container-trust';
import { routing } from './dialling';
import { likelyPorts } from './likely-ports';
import type { Lineup } from './lineup';
import { ContainerPlanner } from './plan-containers';
import { Relays } from './relays';
import type { ContainerSurroundings } from './surroundings';

/** The descriptor has no place to say how long a service that it leaves out may take. */
const EXTRA_TIMEOUT = 300_000;

/** The containers of a run that has some, and the order in which they are made. */
export class Fleet {
  readonly #planner: ContainerPlanner;
  readonly #plans = new Map<ServicePlan | ServerPlan, ContainerPlan>();
  readonly #senders = new Map<ContainerNode, Player | undefined>();
  /** The servers and the extras, by their Compose services. Each is started for others only once. */
  readonly #prerequisites = new Map<string, () => Promise<void>>();
  /** Those that need no edge, and so can be made at once. */
  readonly #early: ContainerPlan[] = [];
  readonly #extras: ContainerNode[] = [];
  /** Each fills in a service's environment, and gives the ports of the edges in it. */
  readonly #fillers = new Map<ContainerPlan, () => readonly number[]>();
  #relays: Relays | undefined;

  constructor(
    private readonly surroundings: ContainerSurroundings,
    private readonly lineup: Lineup,
    private readonly project: Project,
    private readonly border: Border,
  ) {
    this.#planner = new ContainerPlanner(lineup);
  }

  async open(): Promise<void> {
    const { definition, casting } = this.surroundings;
    for (const plan of definition.servers.filter(({ containerPort }) => containerPort !== undefined))
      this.#early.push(this.#enrol(plan, await this.#planner.forServer(plan)));
    for (const plan of casting.started.filter(({ isContainer }) => isContainer))
      this.#enrol(plan, await this.#planService(plan));
    const servers = this.#early.flatMap(({ from }) => (typeof from === 'string' ? [] : from));
    const extras = this.lineup.extrasOf([...servers, ...this.#ofServices()]);
    this.lineup.refuseCycle([...servers, ...extras]);
    for (const extra of extras) this.#addExtra(extra);

    const all = [...this.#plans.values(), ...this.#extras.map(({ container }) => container.plan)];
    const dialled = [...this.lineup.hosts].filter(([host]) =>
      all.some(({ ownHosts }) => !ownHosts.includes(host)),
    );
    const { project, border, lineup } = this;
    border.open(project.folder, [RUN_HOST, ...lineup.hosts.keys(), ...all.flatMap(({ aliases }) => aliases)]);
    for (const made of all) made.files = border.files;
    const stated = [...definition.addresses, ...border.allowed].map(({ port }) => port);
    const watched = likelyPorts(stated, [...(lineup.project?.services.values() ?? [])]);
    const ways = routing(this.surroundings, this.#senders, border);
    this.#relays = new Relays(project, new Map(dialled), ways, border, watched);
  }

  /** Makes the services' containers, now that their edges are open, and runs what they depend on. */
  async start(): Promise<void> {
    await this.#make([...this.#early, ...this.#fillers.keys()]);
    await allDone(this.#ofServices().map((service) => this.#startPrerequisites(service)));
  }

  async serviceNode(
    plan: ServicePlan,
    name: string,
    settings: NodeSettings,
    launch: (plan: ServicePlan, port: number) => Launch,
  ): Promise<ContainerNode> {
    const { journal } = this.surroundings;
    const known = name === plan.player.name ? this.#plans.get(plan) : undefined;
    const made = known ?? (await this.#planService(plan));
    if (known === undefined) this.project.add(made);
    const fill = (): readonly number[] => {
      const { env, ports } = containerEnvironment(plan, (one) => launch(one, made.published?.inside ?? 0));
      this.#give(made, env);
      return ports;
    };
    this.#fillers.set(made, lazy(fill));
    return this.#node(made, plan.player, {
      settings,
      prepare: () => this.#make([made]),
      onOutput: (line) => journal.noteOutput(name, line),
      onDeath: (error) => journal.noteDeath(name, error),
    });
  }

  serverNode(plan: ServerPlan, settings: NodeSettings, env: Readonly<Record<string, string>>): ContainerNode {
    const made = this.#plans.get(plan) as ContainerPlan;
    this.#give(made, env);
    return this.#earlyNode(made, plan.name, settings);
  }

  async show(port: number): Promise<void> {
    await this.#relays?.tell([port]);
  }

  async reset(): Promise<void> {
    this.#relays?.refuseIfBroken();
    await allDone(this.#extras.map((node) => node.start()));
  }

  /** The extras may be calling what is about to close. */
  async stop(): Promise<void> {
    await allDone(this.#extras.map((node) => node.kill()));
  }

  async close(): Promise<void> {
    this.project.abandon();
    await this.#relays?.close();
    await allDone([...this.#senders.keys()].map((node) => node.kill()));
    await this.project.remove().finally(() => this.#planner.close());
  }

  #enrol(plan: ServicePlan | ServerPlan, made: ContainerPlan): ContainerPlan {
    this.project.add(made);
    this.#plans.set(plan, made);
    return made;
  }

  #planService(plan: ServicePlan): Promise<ContainerPlan> {
    const isCalled = this.surroundings.definition.isCalled(plan.player);
    const ready = readinessOf(plan, isCalled);
    return this.#planner.forService(
      plan,
      isCalled || ready === 'port' || (typeof ready === 'object' && 'path' in ready),
    );
  }

  /** Also of those that run from source, which need their migrations no less. */
  #ofServices(): ComposeService[] {
    return this.surroundings.casting.started.flatMap(
      ({ player }) => this.#planner.composeServiceOf(player.service.options.container, player) ?? [],
    );
  }

  #give(made: ContainerPlan, env: Readonly<Record<string, string>>): void {
    const inherited = typeof made.from === 'string' ? {} : made.from.environment;
    const exemption = proxyExemption({ ...inherited, ...env }, [], [RUN_HOST, ...this.lineup.hosts.keys()]);
    const files = made.isServer ? undefined : this.surroundings.trustFiles();
    const trust = files && containerTrust(files, { ...inherited, ...env });
    made.env = { ...env, ...exemption, ...trust?.env };
    made.files = { ...this.border.files, ...trust?.files };
  }

  #addExtra(service: ComposeService): void {
    const made = this.#planner.forExtra(service, this.#isOneShot(service));
    this.project.add(made);
    this.#early.push(made);
    const settings: NodeSettings = {
      ...{ title: `The Compose service "${service.name}"`, readyTimeout: EXTRA_TIMEOUT },
      ...{ http2: false, ownPort: undefined, knowsItsPort: false },
      ready: this.lineup.isAwaited(service, 'service_healthy') ? 'healthy' : 'started',
    };
    this.#extras.push(this.#earlyNode(made, service.name, settings));
  }

  #earlyNode(made: ContainerPlan, name: string, settings: NodeSettings): ContainerNode {
    const { from } = made;
    const node = this.#node(made, undefined, {
      settings,
      prepare: async () => {
        await this.#make(this.#early);
        if (typeof from !== 'string') await this.#startPrerequisites(from);
      },
      onDeath: (error) => this.surroundings.journal.noteDeath(name, error),
    });
    if (typeof from !== 'string')
      this.#prerequisites.set(
        from.name,
        lazy(() => node.start()),
      );
    return node;
  }

  #node(
    made: ContainerPlan,
    player: Player | undefined,
    options: Omit<ContainerNodeOptions, 'accepts' | 'isOneShot'>,
  ): ContainerNode {
    const node = new ContainerNode(this.project, made, {
      ...options,
      isOneShot: typeof made.from !== 'string' && this.#isOneShot(made.from),
      accepts: async (host, port) => this.#relays?.accepts(host, port) ?? false,
    });
    this.#senders.set(node, player);
    return node;
  }

  #isOneShot(service: ComposeService): boolean {
    return this.lineup.isAwaited(service, 'service_completed_successfully');
  }

  async #startPrerequisites({ dependsOn }: ComposeService): Promise<void> {
    await Promise.all([...dependsOn.keys()].map(async (name) => this.#prerequisites.get(name)?.()));
  }

  async #make(plans: readonly ContainerPlan[]): Promise<void> {
    const ports = plans.flatMap((plan) => this.#fillers.get(plan)?.() ?? []);
    await this.project.create(plans);
    await this.#relays?.start();
    await this.#relays?.tell(ports);
  }
}
