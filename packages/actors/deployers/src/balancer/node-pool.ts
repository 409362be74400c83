import type { Agent } from 'node:http';
import { agentFor } from './dial-node';

export interface PooledNode {
  readonly origin: string;
  readonly agent: Agent;
  inFlight: number;
}

/** Picks the node with the fewest requests in flight, and takes turns among equals. */
export class NodePool {
  #nodes: PooledNode[] = [];
  #turn = 0;

  /** Returns the nodes that were left out. */
  replace(origins: readonly string[]): PooledNode[] {
    const before = this.#nodes;
    this.#nodes = origins.map(
      (origin) =>
        before.find((node) => node.origin === origin) ?? { origin, agent: agentFor(origin), inFlight: 0 },
    );
    return before.filter((node) => !this.#nodes.includes(node));
  }

  pick(): PooledNode | undefined {
    const count = this.#nodes.length;
    const first = this.#turn++;
    let best: PooledNode | undefined;
    for (let offset = 0; offset < count; offset++) {
      const node = this.#nodes[(first + offset) % count];
      if (node && (!best || node.inFlight < best.inFlight)) best = node;
    }
    return best;
  }
}
