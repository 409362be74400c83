import type { Container } from './container';
import { isHostName, isHttpDial } from './dials';
import { knownImage } from './known-images';
import type { Link, Links } from './links';
import type { Part } from './system';

const ZOOKEEPER_PORT = 2181;

/** The nodes of a cluster dial each other at ports that no client uses. */
export function isKafkaClient(link: Link): boolean {
  return !isHttpDial(link) && knownImage(link.from.service.image ?? '')?.kind !== 'kafka';
}

/**
 * Puts one embedded broker in the place of a Kafka cluster, and leaves its ZooKeeper out. The nodes know each other by
 * names that this machine cannot look up, so a tap could reach only one of them.
 * @param parts By their containers' names.
 */
export function embedKafkaCluster(
  containers: readonly Container[],
  parts: Map<string, Part>,
  links: Links,
): void {
  const nodes = containers.filter(({ name }) => parts.get(name)?.kind === 'kafka');
  const [first, ...others] = nodes.flatMap(({ name }) => parts.get(name) ?? []);
  if (first === undefined || others.length === 0) return;
  const keepers = containers.filter(
    (one) =>
      parts.get(one.name)?.port === ZOOKEEPER_PORT &&
      links.to(one).every(({ from }) => nodes.includes(from) || parts.get(from.name)?.kind !== 'service'),
  );
  const dialled = nodes
    .flatMap((node) => links.to(node))
    .filter((link) => isKafkaClient(link) && link.port !== undefined && isHostName(link.host))
    .map(({ host, port }) => `${host}:${port}`);
  const replaced = [...nodes, ...keepers].map(({ name }) => name).join(', ');
  const embedded: Part = {
    ...first,
    ...{ isEmbedded: true, ready: undefined, readyTimeout: undefined },
    addresses: [...new Set([...[first, ...others].flatMap(({ addresses }) => addresses), ...dialled])],
    doubts: [
      `The embedded Kafka stands in for ${replaced}, since a tap cannot reach the nodes of a cluster by their containers' names. It is one node, with none of their settings. If they are separate clusters, make a broker of each.`,
    ],
  };
  for (const { name } of nodes) parts.set(name, embedded);
  for (const { name } of keepers) parts.delete(name);
}
