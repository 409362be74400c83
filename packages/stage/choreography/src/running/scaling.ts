import { LocalDeployer, type Deployer } from '@rehearsal/deployers';
import { parseHttpUrl } from '@rehearsal/http';
import { clock, UsageError } from '@rehearsal/support';
import type { Player } from '../definition/cast';
import type { NodeFactory } from '../nodes/node-factory';
import type { NodeStarter } from '../nodes/node-starter';
import type { ServiceNode } from '../nodes/service-node';
import type { Services } from './services';

const POLL = 10;

async function untilListening({ port }: ServiceNode): Promise<void> {
  while (port?.isDue && !(await port.probe())) await clock.sleep(POLL);
}

/** Changes the number of a service's nodes, and knows where its calls must go since. */
export class Scaling {
  readonly #balancers = new Map<Player, URL>();
  readonly #deployer: Deployer;
  #isBypassed = false;

  constructor(
    private readonly services: Services,
    factory: NodeFactory,
    private readonly starter: NodeStarter,
    private readonly given: Deployer | undefined,
  ) {
    this.#deployer =
      given ??
      new LocalDeployer({
        runningNodes: (name) => [services.named(name).origin],
        startNode: async (name, number) => {
          const { plan, node: first, addedNodes } = services.named(name);
          const node = await factory.create(plan, undefined, `${plan.player.name}#${number}`);
          await starter.start(node);
          // If the first node serves calls, so will this one. Otherwise it may be a worker, and a call waits for both.
          if (await first.port?.probe()) await untilListening(node);
          addedNodes.add(node);
          return { url: node.address.origin, stop: () => node.stop().finally(() => addedNodes.delete(node)) };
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
    this.starter.refuseIfOver();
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
