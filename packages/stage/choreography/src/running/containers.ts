import type { ComposeProject } from '@rehearsal/compose';
import { findTools, Project } from '@rehearsal/containers';
import type { Problem } from '@rehearsal/core';
import { Border } from '../containers/border';
import { withBrokerLogin } from '../containers/broker-login';
import { RUN_HOST } from '../containers/container-environment';
import { Fleet } from '../containers/fleet';
import { inheritEnvironment } from '../containers/inherit-environment';
import { Lineup } from '../containers/lineup';
import { describeCompose, readProject, serviceIn } from '../containers/read-project';
import type { ServerPlan } from '../definition/server-plan';
import type { ServicePlan } from '../definition/service-plan';
import type { ContainerSurroundings } from '../containers/surroundings';
import { splitCommand } from '../definition/split-command';
import type { Launch } from '../nodes/launch';
import type { NodeSettings } from '../nodes/node-settings';
import type { ServiceNode } from '../nodes/service-node';
import type { Part } from './part';

/** The run's Compose project. It needs an engine only if something runs in a container. */
export class Containers implements Part {
  #project: ComposeProject | undefined;
  #fleet: Fleet | undefined;
  #border: Border | undefined;
  readonly #serverEnvironments = new Map<ServerPlan, Readonly<Record<string, string>>>();

  constructor(private readonly surroundings: ContainerSurroundings) {}

  async open(): Promise<void> {
    const { definition, casting, trace } = this.surroundings;
    const { compose } = definition.options;
    const servers = definition.servers.filter(({ containerPort }) => containerPort !== undefined);
    const users = [
      ...casting.started.map(({ player: { service, site } }) => ({ site, ...service.options })),
      ...servers.map(({ description, site }) => ({ site, ...description })),
    ];
    for (const { container, site } of users) {
      if (container !== undefined && compose !== undefined)
        serviceIn((this.#project ??= await readProject(compose)), container, site);
    }
    if (servers.length === 0 && !casting.started.some(({ isContainer }) => isContainer)) return;

    const { command, envFile } = compose === undefined ? {} : describeCompose(compose);
    const tools = await findTools(
      typeof command === 'string' ? splitCommand(command, definition.site.at('compose', 'command')) : command,
    );
    const lineup = new Lineup(definition, this.#project);
    const border = (this.#border = new Border(this.surroundings));
    const project = new Project({
      ...{ tools, envFile, compose: this.#project, redactor: trace.redactor },
      relayedHosts: new Set(lineup.hosts.keys()),
      keepsHost: (host, address) => border.keepsHost(host, address),
    });
    await (this.#fleet = new Fleet(this.surroundings, lineup, project, border)).open();
  }

  async start(): Promise<void> {
    await this.#fleet?.start();
  }

  async reset(): Promise<void> {
    this.#border?.refused.reset();
    await this.#fleet?.reset();
  }

  problems(): Problem[] {
    return this.#border?.refused.report() ?? [];
  }

  async stop(): Promise<void> {
    await this.#fleet?.stop();
  }

  async close(): Promise<void> {
    await this.#fleet?.close();
  }

  /** @param launch Fills in an `env`, given the port inside the container. */
  serviceNode(
    plan: ServicePlan,
    name: string,
    settings: NodeSettings,
    launch: (plan: ServicePlan, port: number) => Launch,
  ): Promise<ServiceNode> {
    return (this.#fleet as Fleet).serviceNode(plan, name, settings, launch);
  }

  /** For a dependency or a broker. It is started before any edge is open. */
  serverNode(
    plan: ServerPlan,
    settings: NodeSettings,
    env: Readonly<Record<string, string>>,
  ): Promise<ServiceNode> {
    const { container } = plan.description;
    const inherited =
      container === undefined ? undefined : this.#project?.services.get(container)?.environment;
    this.#serverEnvironments.set(plan, { ...inherited, ...env });
    return Promise.resolve((this.#fleet as Fleet).serverNode(plan, settings, env));
  }

  /** Gives a service that runs from source the environment of the container whose place it takes. */
  inherit(plan: ServicePlan, launch: Launch): Launch {
    const { container } = plan.player.service.options;
    if (container === undefined || plan.isContainer || this.#project === undefined) return launch;
    return inheritEnvironment(serviceIn(this.#project, container, plan.player.site), plan, launch);
  }

  /** Opens a port of ours that a running container is told of, as by Kafka's metadata, and gives its host there. */
  async show(port: number): Promise<string> {
    await this.#fleet?.show(port);
    return RUN_HOST;
  }

  /** Adds the login that a broker's container was given, if the URL has none. */
  withLogin(plan: ServerPlan, url: string): string {
    const env = this.#serverEnvironments.get(plan);
    return env === undefined ? url : withBrokerLogin(url, env);
  }
}
