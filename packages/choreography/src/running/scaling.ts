import { UsageError } from '@rehearsal/core';
import { LocalDeployer, type Deployer } from '@rehearsal/deployers';
import { parseHttpUrl } from '@rehearsal/http';
import type { Player } from '../definition/cast';
import type { NodeFactory } from '../nodes/node-factory';
import type { ServiceNode } from '../nodes/service-node';
import type { Services } from './services';

/** Changes the number of a service's nodes, and knows where its calls must go since. */
export class Scaling {
  /** The nodes besides each service's first. */
  readonly nodes = new Set<ServiceNode>();
  readonly #balancers = new Map<Player, URL>();
  readonly #deployer: Deployer;

  constructor(
    private readonly services: Services,
    factory: NodeFactory,
    private readonly given: Deployer | undefined,
  ) {
    this.#deployer =
      given ??
      new LocalDeployer({
        runningNodes: (name) => [services.named(name).origin],
        startNode: async (name, number) => {
          const { plan } = services.named(name);
          const node = await factory.create(plan, undefined, `${plan.player.name}#${number}`);
          await node.start();
          this.nodes.add(node);
          return { url: node.address.origin, stop: () => node.stop().finally(() => this.nodes.delete(node)) };
        },
      });
  }

  balancerOf(player: Player): URL | undefined {
    return this.#balancers.get(player);
  }

  async scale(name: string, nodes: number): Promise<void> {
    const service = this.services.named(name);
    if (!this.given && !service.isOurs) {
      throw new UsageError(
        `The service "${service.name}" is only an address. To scale it, give enact() a deployer.`,
      );
    }
    const url = await this.#deployer.scale(this.given ? name : service.name, nodes);
    if (typeof url === 'string')
      this.#balancers.set(service.plan.player, parseHttpUrl(url, "The deployer's URL"));
  }

  async restore(): Promise<void> {
    this.#balancers.clear();
    await this.#deployer.restore();
  }
}
