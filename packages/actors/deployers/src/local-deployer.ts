import { parseHttpUrl } from '@rehearsal/http';
import {
  checkCount,
  checkOptionNames,
  messageOf,
  ProcessError,
  TaskQueue,
  UsageError,
} from '@rehearsal/support';
import { Balancer } from './balancer/balancer';
import type { Deployer } from './deployer';

/** One running copy of a role's service. */
export interface DeployedNode {
  /** Its endpoint. The nodes of a role differ only in host and port. */
  readonly url: string;
  stop(): Promise<void> | void;
}

export interface LocalDeployerOptions {
  /** Starts one more node and resolves when it is ready. `number` counts from 1, running nodes included. */
  readonly startNode: (role: string, number: number) => Promise<DeployedNode>;
  /** The endpoints of the role's nodes that run already. They are used first, and never stopped. */
  readonly runningNodes?: ((role: string) => readonly string[]) | undefined;
}

interface ScaledRole {
  readonly balancer: Balancer;
  readonly started: DeployedNode[];
}

async function stopAll(nodes: readonly DeployedNode[]): Promise<void> {
  await Promise.all(nodes.map(async (node) => node.stop()));
}

/** Runs a role's nodes on this machine, behind a balancer that gives each request to the least busy one. */
export class LocalDeployer implements Deployer, AsyncDisposable {
  readonly #options: LocalDeployerOptions;
  readonly #roles = new Map<string, ScaledRole>();
  readonly #changes = new TaskQueue();

  constructor(options: LocalDeployerOptions) {
    checkOptionNames('LocalDeployer', options, ['startNode', 'runningNodes']);
    if (typeof options.startNode !== 'function') {
      throw new UsageError(
        'LocalDeployer needs startNode, a function that starts one node and gives { url, stop }.',
      );
    }
    this.#options = options;
  }

  /** Resolves to the role's endpoint at its balancer, which stays the same until `restore`. */
  async scale(role: string, nodes: number): Promise<string> {
    checkCount(`The number of nodes of "${role}"`, nodes);
    return this.#changes.run(() => this.#scale(role, nodes));
  }

  /** Stops the balancers, and the nodes that were started here. */
  restore(): Promise<void> {
    return this.#changes.run(async () => {
      const roles = [...this.#roles.values()];
      this.#roles.clear();
      await Promise.all(roles.map(({ balancer }) => balancer.stop()));
      await stopAll(roles.flatMap(({ started }) => started));
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.restore();
  }

  async #scale(role: string, nodes: number): Promise<string> {
    const running = (this.#options.runningNodes?.(role) ?? []).slice(0, nodes);
    const scaled = this.#roles.get(role) ?? { balancer: await Balancer.start(role), started: [] };
    this.#roles.set(role, scaled);
    const { balancer, started } = scaled;
    started.push(...(await this.#startNodes(role, running.length + started.length + 1, nodes)));
    const surplus = started.splice(nodes - running.length);
    const urls = [...running, ...started.map(({ url }) => url)];
    await balancer.setNodes(urls);
    await stopAll(surplus);
    return balancer.origin + (urls[0] ?? '').replace(/^\w+:\/\/[^/?]*/, '');
  }

  async #startNode(role: string, number: number): Promise<DeployedNode> {
    const node = await this.#options.startNode(role, number);
    if (typeof node?.stop !== 'function') throw new UsageError('startNode must give { url, stop }.');
    try {
      parseHttpUrl(node.url, 'Its url');
    } catch (error) {
      await node.stop();
      throw error;
    }
    return node;
  }

  /** All of them or none. */
  async #startNodes(role: string, first: number, last: number): Promise<DeployedNode[]> {
    const attempts = await Promise.allSettled(
      Array.from({ length: last - first + 1 }, (_, index) => this.#startNode(role, first + index)),
    );
    const nodes = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
    const failure = attempts.find((attempt) => attempt.status === 'rejected');
    if (!failure) return nodes;
    await stopAll(nodes);
    const which = `Node ${first + attempts.indexOf(failure)} of ${last} for "${role}"`;
    throw new ProcessError(`${which} did not start. ${messageOf(failure.reason)}`, { cause: failure.reason });
  }
}
