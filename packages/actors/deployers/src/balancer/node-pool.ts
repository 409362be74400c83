import type { Agent } from 'node:http';
import { agentFor } from './dial-node';
import type { NodeLine } from './node-line';

export interface PooledNode {
  readonly origin: string;
  readonly agent: Agent;
  /** By the caller's connection. */
  readonly lines: Map<object, NodeLine>;
  inFlight: number;
  /** The HTTP/2 calls that it should finish before it leaves, whether or not they count as work. */
  openStreams: number;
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
        before.find((node) => node.origin === origin) ?? {
          origin,
          agent: agentFor(origin),
          lines: new Map(),
          inFlight: 0,
          openStreams: 0,
        },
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
