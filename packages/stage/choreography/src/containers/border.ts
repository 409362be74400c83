import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ComposeService } from '@rehearsal/compose';
import { ANY_PORT, isAllowed, isLoopbackHost, plainHost, type Place } from '@rehearsal/redirects';
import { RefusedCalls } from '../running/refused-calls';
import type { ContainerSurroundings } from './surroundings';

const THIS_MACHINE = /^(host|gateway)\.(docker|containers)\.internal$|^host-gateway$/;
const REVERSE_LOOK_UP = /\.(in-addr|ip6)\.arpa$/;
/** A container's host name, unless it is given one. */
const CONTAINER_ID = /^[\da-f]{12}$/;
/** As in `_mongodb._tcp.db.example`. */
const SERVICE_LABELS = /^(_[^.]*\.)+/;

function isHere(host: string): boolean {
  return THIS_MACHINE.test(host) || isLoopbackHost(plainHost(host));
}

/** The container that dials or looks up. */
export interface Caller {
  readonly name: string;
  readonly service: ComposeService | undefined;
}

/** Servers ask for their callers' names and for their own, which is no call. */
function isHarmless(host: string, { service }: Caller): boolean {
  const isOwn = host === service?.hostname?.toLowerCase() || CONTAINER_ID.test(host);
  return isOwn || isHere(host) || REVERSE_LOOK_UP.test(host);
}

/**
 * Keeps containers from the hosts that a descriptor with addresses does not name. Each is given a relay as its only DNS
 * server, which holds for any program and any protocol, as proxy settings would not.
 */
export class Border {
  readonly refused: RefusedCalls;
  readonly allowed: readonly Place[];
  readonly isClosed: boolean;
  readonly #known = new Set<string>();
  #resolverFile: string | undefined;

  constructor({ definition, journal, allowed }: ContainerSurroundings) {
    this.refused = new RefusedCalls(journal);
    this.allowed = allowed;
    this.isClosed = definition.addresses.length > 0;
  }

  /** What each container must have bound, by its path there. */
  get files(): Record<string, string> {
    return this.#resolverFile === undefined ? {} : { '/etc/resolv.conf': this.#resolverFile };
  }

  /** @param names Those of the run's own network. */
  open(folder: string, names: readonly string[]): void {
    if (!this.isClosed) return;
    for (const name of names) this.#known.add(name);
    this.#resolverFile = path.join(folder, 'resolv.conf');
    writeFileSync(this.#resolverFile, '');
    // A container may run as any user.
    chmodSync(this.#resolverFile, 0o644);
  }

  /** The containers are made before the relay has an address, and started after. */
  useNameServer(address: string): void {
    writeFileSync(this.#resolverFile as string, `nameserver ${address}\n`);
  }

  /** A name in a container's hosts file is never looked up. */
  keepsHost(host: string, address: string): boolean {
    return !this.isClosed || isHere(address) || this.allows(plainHost(host)) || this.allows(address);
  }

  allows(host: string, port = ANY_PORT): boolean {
    return isAllowed(this.allowed, { host, port });
  }

  /** Notes a refusal. */
  async mayLookUp(name: string, whoAsks: () => Promise<Caller>): Promise<boolean> {
    const host = name.replace(SERVICE_LABELS, '');
    if (this.#known.has(host) || THIS_MACHINE.test(host) || this.allows(host)) return true;
    const caller = await whoAsks();
    if (!isHarmless(host, caller) && !this.#isInHostsFile(host, caller))
      this.refused.add(caller.name, { host, port: ANY_PORT });
    return false;
  }

  /** Such a name is still looked up for the kind of address that the file lacks. */
  #isInHostsFile(host: string, { service }: Caller): boolean {
    const entries = service?.extraHosts ?? [];
    return entries.some((one) => plainHost(one.host) === host && this.keepsHost(one.host, one.address));
  }
}
