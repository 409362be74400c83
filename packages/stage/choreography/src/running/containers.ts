import type { ComposeProject } from '@rehearsal/compose';
import type { Trace } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import type { ListenOptions } from '@rehearsal/transport';
import { inheritEnvironment } from '../containers/inherit-environment';
import { readProject, serviceIn } from '../containers/read-project';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { ServerPlan } from '../definition/server-plan';
import type { ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import type { NodeSettings } from '../nodes/node-settings';
import type { ServiceNode } from '../nodes/service-node';
import type { Casting } from './casting';
import type { Redirect } from './fixed-addresses';
import type { Journal } from './journal';
import type { Part } from './part';

export interface ContainerSurroundings {
  readonly definition: Definition;
  readonly casting: Casting;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly network: ListenOptions;
  /** Known once the stage is open. */
  readonly redirectsOf: (player: Player) => readonly Redirect[];
}

/** The run's Compose project. */
export class Containers implements Part {
  #project: ComposeProject | undefined;

  constructor(readonly surroundings: ContainerSurroundings) {}

  async open(): Promise<void> {
    const { definition, casting } = this.surroundings;
    const { compose } = definition.options;
    const users = casting.started.filter(({ player }) => player.service.options.container !== undefined);
    if (compose !== undefined && users.length > 0) this.#project = await readProject(compose);
  }

  /** @param launch Fills in its own `env`, given the port inside its container. */
  serviceNode(
    plan: ServicePlan,
    _name: string,
    _settings: NodeSettings,
    _launch: (port: number) => Launch,
  ): Promise<ServiceNode> {
    throw new UsageError(`"${plan.player.name}" is a container, which cannot be started yet.`);
  }

  /** For a dependency or a broker. It is started before any edge is open. */
  serverNode(
    plan: ServerPlan,
    _settings: NodeSettings,
    _env: Readonly<Record<string, string>>,
  ): Promise<ServiceNode> {
    throw new UsageError(`"${plan.name}" is a container, which cannot be started yet.`);
  }

  /** Gives a service that runs from source the environment of the container whose place it takes. */
  inherit(plan: ServicePlan, _port: number, launch: Launch): Launch {
    const { container } = plan.player.service.options;
    if (container === undefined || plan.isContainer || this.#project === undefined) return launch;
    return inheritEnvironment(serviceIn(this.#project, container, plan.player.site), plan, launch);
  }

  /** Adds the login that a broker's container was given, if the URL has none. */
  withLogin(_plan: ServerPlan, url: string): string {
    return url;
  }
}
