import type { FixedAddress } from '../definition/fixed-address';
import type { Brokers } from '../running/brokers';
import type { Routes } from '../running/routes';
import type { Servers } from '../running/servers';

/** `host:port` at which somebody with no edge of its own reaches the owner of an address, if there is such a place yet. */
export async function entranceOf(
  { owner, isSecure }: FixedAddress,
  { routes, brokers, servers }: { routes: Routes; brokers: Brokers; servers: Servers },
): Promise<string | undefined> {
  if (owner.kind === 'partner') {
    const url = isSecure ? undefined : routes.find(owner.callee)?.interceptor.localUrl;
    return url && new URL(url).host;
  }
  const place = servers.named(owner.name)?.node.address;
  return place
    ? `${place.hostname}:${place.port || 80}`
    : new URL(await brokers.urlForContainers(owner.name)).host;
}
