import { UsageError } from '@rehearsal/support';
import type { ServiceNode } from './service-node';

/** Every node of a run is started through this, so that none can come up after the run has stopped. */
export class NodeStarter {
  readonly #underWay = new Set<{ readonly node: ServiceNode; readonly starting: Promise<void> }>();
  #isOver = false;

  refuseIfOver(): void {
    if (this.#isOver) throw new UsageError('The run has stopped. Enact the choreography again.');
  }

  async start(node: ServiceNode): Promise<void> {
    this.refuseIfOver();
    const starting = node.start().then(async () => {
      if (this.#isOver) await node.kill();
      this.refuseIfOver();
    });
    const start = { node, starting };
    this.#underWay.add(start);
    await starting.finally(() => this.#underWay.delete(start));
  }

  /** Resolves when the nodes that were still starting have gone. */
  async end(): Promise<void> {
    this.#isOver = true;
    await Promise.allSettled([...this.#underWay].flatMap(({ node, starting }) => [node.kill(), starting]));
  }
}
