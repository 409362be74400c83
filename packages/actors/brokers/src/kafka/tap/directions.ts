import type { Endpoint } from '../../taps/link';
import type { Cluster } from '../own/cluster';
import { FindCoordinator, Metadata } from '../wire/apis/cluster';
import { DescribeCluster } from '../wire/apis/describe-cluster';
import { Produce } from '../wire/apis/records';
import { follow, type Connection, type Follower } from './follower';

interface Node extends Endpoint {
  readonly nodeId: number;
}

/** In a response to Produce, where the new leaders of partitions are. A client without it asks for metadata. */
const NODE_ENDPOINTS = { tag: 0, since: 10 };

/** Puts a party's own addresses wherever a broker names one, so that no client slips past its tap. */
export class Directions {
  /** Those that are down stay, since they may come back. */
  readonly #nodeIds = new Set<number>();

  readonly followers: Follower[] = [
    follow(Metadata, {
      plan: ({ connection }) => ({ onResponse: (response) => this.#withBrokers(response, connection) }),
    }),
    follow(DescribeCluster, {
      plan: ({ connection }) => ({ onResponse: (response) => this.#withBrokers(response, connection) }),
    }),
    follow(FindCoordinator, {
      vet: () => (this.#nodeIds.size === 0 ? this.#countNodes() : undefined),
      plan: ({ connection }) => ({
        onResponse: async (response) => ({
          ...(await this.#redirect(response, connection)),
          coordinators: await Promise.all(
            response.coordinators.map((one) => this.#redirect(one, connection)),
          ),
        }),
      }),
    }),
    follow(Produce, {
      plan: ({ head }) =>
        head.version < NODE_ENDPOINTS.since
          ? undefined
          : { onResponse: (response) => (response.tags?.delete(NODE_ENDPOINTS.tag) ? response : undefined) },
    }),
  ];

  constructor(private readonly cluster: Pick<Cluster, 'ask'>) {}

  async #countNodes(): Promise<void> {
    const { brokers } = await this.cluster.ask(Metadata, { topics: [] });
    for (const { nodeId } of brokers) this.#nodeIds.add(nodeId);
  }

  async #withBrokers<Response extends { brokers: Node[] }>(
    response: Response,
    connection: Connection,
  ): Promise<Response> {
    for (const { nodeId } of response.brokers) this.#nodeIds.add(nodeId);
    const brokers = await Promise.all(response.brokers.map((one) => this.#redirect(one, connection)));
    return { ...response, brokers };
  }

  async #redirect<Named extends Node>(node: Named, { addresses }: Connection): Promise<Named> {
    if (node.host === '' || node.port <= 0) return node;
    this.#nodeIds.add(node.nodeId);
    const { host, port } = await (this.#nodeIds.size === 1
      ? addresses.given()
      : addresses.forNode(node.nodeId, node));
    return { ...node, host, port };
  }
}
