import type { Destination } from '@rehearsal/containers';
import { hostToDial } from '@rehearsal/http';
import { Listener } from '@rehearsal/transport';
import type { Player } from '../definition/cast';
import { LOOPBACK } from '../nodes/launch';
import type { ContainerSurroundings } from './surroundings';
import type { ContainerNode } from './container-node';
import type { Routing } from './relays';

function destinationOf(authority: string): Destination {
  const url = new URL(`tcp://${Listener.at(authority)?.localAuthority ?? authority}`);
  return { host: hostToDial(url), port: Number(url.port) };
}

/** A service's dialling leads to its own edge. Other containers have none, and reach what a test would. */
export function routing(
  { redirectsOf, entranceOf, network, journal }: ContainerSurroundings,
  senders: ReadonlyMap<ContainerNode, Player | undefined>,
): Routing {
  const senderAt = (from: string): Promise<Player | undefined> =>
    Promise.any(
      [...senders].map(async ([{ container }, player]) => {
        if ((await container.address()) === from) return player;
        throw new RangeError('It is another.');
      }),
    ).catch(() => undefined);
  const { host = LOOPBACK } = network;
  return {
    async fixed(from, address) {
      const player = await senderAt(from);
      const authority = player
        ? redirectsOf(player).find((one) => one.host === address.host && one.port === address.port)?.edge
        : entranceOf(address);
      return authority === undefined ? undefined : destinationOf(authority);
    },
    told: (port) => ({ host: host === '0.0.0.0' || host === '::' ? LOOPBACK : host, port }),
    onDeath: (error) => journal.noteDeath('relay', error),
  };
}
