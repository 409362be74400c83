import type { Endpoint } from '../../taps/link';
import type { Cluster } from '../own/cluster';
import { versionOf } from '../wire/api';
import { FindCoordinator, Metadata } from '../wire/apis/cluster';
import { DescribeCluster } from '../wire/apis/describe-cluster';
import { Produce } from '../wire/apis/records';
import { Reader, Writer } from '../wire/bytes';
import { int32, list, nullableString, string, type Tags } from '../wire/fields';
import { follow, type Connection, type Follower } from './follower';

interface Node extends Endpoint {
  readonly nodeId: number;
}

/** A tagged field of a response to Produce: where the new leaders of partitions are. Fetch has it only after our versions. */
const NEW_LEADERS = {
  tag: 0,
  version: versionOf(Produce, 10),
  layout: list({ nodeId: int32, host: string, port: int32, rack: nullableString }),
};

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
      plan: ({ connection }) => ({
        onResponse: (response) =>
          response.tags?.has(NEW_LEADERS.tag)
            ? this.#withNewLeaders(response.tags, connection).then((tags) => ({ ...response, tags }))
            : undefined,
      }),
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

  async #withNewLeaders(tags: Tags, connection: Connection): Promise<Tags> {
    const { tag, version, layout } = NEW_LEADERS;
    const named = { brokers: layout.read(new Reader(tags.get(tag) as Buffer), version) };
    const writer = new Writer();
    layout.write(writer, (await this.#withBrokers(named, connection)).brokers, version);
    return new Map(tags).set(tag, writer.written);
  }

  async #redirect<Named extends Node>(node: Named, { addresses }: Connection): Promise<Named> {
    // With an error, a response names nobody.
    if (node.host === '' || node.port <= 0) return node;
    this.#nodeIds.add(node.nodeId);
    // The only broker is where the URL says, whatever it advertises.
    const { host, port } = await (this.#nodeIds.size === 1
      ? addresses.given()
      : addresses.forNode(node.nodeId, node));
    return { ...node, host, port };
  }
}
