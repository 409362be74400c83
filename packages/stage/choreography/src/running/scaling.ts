import { LocalDeployer, type Deployer } from '@rehearsal/deployers';
import { parseHttpUrl } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import type { Player } from '../definition/cast';
import type { ServiceNode } from '../nodes/service-node';
import type { ConsumerGroups } from './consumer-groups';
import type { Part } from './part';
import type { Services } from './services';

function originOf({ port, address }: ServiceNode): string {
  return port?.lastingOrigin ?? address.origin;
}

/** Changes the number of a service's nodes, and knows where its calls must go since. */
export class Scaling implements Part {
  readonly #balancers = new Map<Player, URL>();
  readonly #deployer: Deployer;
  #isBypassed = false;

  constructor(
    private readonly services: Services,
    private readonly groups: ConsumerGroups,
    private readonly given: Deployer | undefined,
  ) {
    this.#deployer =
      given ??
      new LocalDeployer({
        runningNodes: (name) => [originOf(services.named(name).node)],
        startNode: async (name, number) => {
          const service = services.named(name);
          const { node: first, addedNodes } = service;
          const node = await services.startNode(service, number);
          // If the first node serves calls, so will this one. Otherwise it may be a worker, and a call waits for both.
          if (await first.port?.probe()) await node.port?.untilListening();
          addedNodes.add(node);
          return { url: originOf(node), stop: () => node.stop().finally(() => addedNodes.delete(node)) };
        },
      });
  }

  balancerOf(player: Player): URL | undefined {
    return this.#isBypassed ? undefined : this.#balancers.get(player);
  }

  /** Meanwhile, calls go to each service's first node, as they did before it was scaled. */
  async bypassed(work: () => Promise<void>): Promise<void> {
    this.#isBypassed = this.given === undefined;
    await work().finally(() => (this.#isBypassed = false));
  }

  async scale(name: string, nodes: number): Promise<void> {
    this.services.refuseIfOver();
    const service = this.services.named(name);
    if (!this.given && !service.isOurs) {
      throw new UsageError(
        `The service "${service.name}" is only an address. To scale it, give enact() a deployer.`,
      );
    }
    const url = await this.#deployer.scale(this.given ? name : service.name, nodes);
    if (typeof url === 'string')
      this.#balancers.set(service.plan.player, parseHttpUrl(url, "The deployer's URL"));
    await this.groups.untilRegrouped(service);
    await this.groups.untilJoined(service);
    this.groups.warnOfIdleNodes(service);
  }

  async stop(): Promise<void> {
    this.#balancers.clear();
    await this.#deployer.restore();
  }
}
