import type { Destination } from '@rehearsal/containers';
import { hostToDial } from '@rehearsal/http';
import { Listener } from '@rehearsal/transport';
import type { Player } from '../definition/cast';
import { LOOPBACK } from '../nodes/launch';
import type { Border, Caller } from './border';
import type { ContainerNode } from './container-node';
import type { Routing } from './relays';
import type { ContainerSurroundings } from './surroundings';

function destinationOf(authority: string): Destination {
  const url = new URL(`tcp://${Listener.at(authority)?.localAuthority ?? authority}`);
  return { host: hostToDial(url), port: Number(url.port) };
}

/** A service's dialling leads to its own edge. Other containers have none, and reach what a test would. */
export function routing(
  { redirectsOf, entranceOf, network, journal }: ContainerSurroundings,
  senders: ReadonlyMap<ContainerNode, Player | undefined>,
  border: Border,
): Routing {
  const nodeAt = (from: string): Promise<ContainerNode | undefined> =>
    Promise.any(
      [...senders.keys()].map(async (node) => {
        if ((await node.container.address()) === from) return node;
        throw new RangeError('It is another.');
      }),
    ).catch(() => undefined);
  const callerAt = async (from: string): Promise<Caller> => {
    const node = await nodeAt(from);
    if (node === undefined) return { name: 'a container', service: undefined };
    const { name, from: source } = node.container.plan;
    return {
      name: senders.get(node)?.name ?? name,
      service: typeof source === 'string' ? undefined : source,
    };
  };
  const { host = LOOPBACK } = network;
  return {
    async fixed(from, address) {
      const node = await nodeAt(from);
      const player = node && senders.get(node);
      const authority = player
        ? redirectsOf(player).find((one) => one.host === address.host && one.port === address.port)?.edge
        : await entranceOf(address);
      return authority === undefined ? undefined : destinationOf(authority);
    },
    async stray(from, hosts, port) {
      const [first = ''] = hosts;
      if (!hosts.some((one) => border.allows(one, port)))
        return void border.refused.add((await callerAt(from)).name, { host: first, port });
      const owner = [...senders.keys()].find(
        ({ container, isRunning }) => isRunning && container.plan.ownHosts.includes(first),
      );
      const inside = await owner?.container.address();
      return inside === undefined ? undefined : { host: inside, port, isInside: true };
    },
    mayLookUp: (from, name) => border.mayLookUp(name, () => callerAt(from)),
    told: (port) => ({ host: host === '0.0.0.0' || host === '::' ? LOOPBACK : host, port }),
    onDeath: (error) => journal.noteDeath('relay', error),
  };
}
