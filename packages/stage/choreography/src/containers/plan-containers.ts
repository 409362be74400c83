import type { ComposeService } from '@rehearsal/compose';
import type { ContainerPlan } from '@rehearsal/containers';
import { ReservedPorts } from '@rehearsal/deployers';
import type { ServerPlan } from '../definition/server-plan';
import type { ServicePlan } from '../definition/service-plan';
import type { Lineup } from './lineup';
import { serviceIn } from './read-project';

/** Says what each container of a run is, and keeps their names and ports apart. */
export class ContainerPlanner {
  /** The relays' image has this one. */
  readonly #names = new Set(['relay']);
  readonly #ports = new ReservedPorts();

  constructor(private readonly lineup: Lineup) {}

  /** @param mustListen Whether it is called, or is ready when it listens. */
  async forService(plan: ServicePlan, mustListen: boolean): Promise<ContainerPlan> {
    const { player } = plan;
    const from = this.composeServiceOf(player.service.options.container, player) as ComposeService;
    const isTold = plan.references.some((to) => to.kind === 'own' && to.part === 'port');
    const port = this.lineup.portOf(plan, from) ?? (isTold ? 8080 : undefined);
    if (port === undefined && mustListen)
      throw player.site.error('say which "port" it listens on in its container.');
    this.lineup.refuseSecondPort(from, port, player.site);
    return {
      ...{ name: this.#name(player.name), from, isServer: false, aliases: [], env: {} },
      published: await this.#publish(port),
      ownHosts: this.lineup.hostsOf((owner) => owner.kind === 'partner' && owner.callee.player === player),
    };
  }

  async forServer(plan: ServerPlan): Promise<ContainerPlan> {
    const { container, image = '' } = plan.description;
    const service = this.composeServiceOf(container, plan);
    if (service) this.lineup.refuseSecondPort(service, plan.containerPort, plan.site);
    return {
      ...{ name: this.#name(plan.name), isServer: true, aliases: [], env: {} },
      from: service ?? image,
      published: await this.#publish(plan.containerPort),
      ownHosts: this.lineup.hostsOf((owner) => owner.kind !== 'partner' && owner.name === plan.name),
    };
  }

  /** Nothing says that it is no database, so it is kept from the user's data as one is. */
  forExtra(from: ComposeService, isOneShot: boolean): ContainerPlan {
    const aliases = this.lineup.namesOf(from);
    return { name: this.#name(from.name), from, isServer: !isOneShot, aliases, ownHosts: [], env: {} };
  }

  composeServiceOf(name: string | undefined, { site }: Pick<ServerPlan, 'site'>): ComposeService | undefined {
    const { project } = this.lineup;
    return name === undefined ? undefined : project && serviceIn(project, name, site);
  }

  close(): void {
    this.#ports.release();
  }

  /** It is part of a host name and of an image's tag. */
  #name(wanted: string): string {
    const plain =
      wanted
        .toLowerCase()
        .slice(0, 30)
        .match(/[a-z\d]+/g)
        ?.join('-') ?? 'service';
    let name = plain;
    for (let number = 2; this.#names.has(name); number++) name = `${plain}-${number}`;
    this.#names.add(name);
    return name;
  }

  /** One that the engine chose could change when the container is started again. */
  async #publish(inside: number | undefined): Promise<ContainerPlan['published']> {
    return inside === undefined ? undefined : { inside, outside: await this.#ports.take() };
  }
}
