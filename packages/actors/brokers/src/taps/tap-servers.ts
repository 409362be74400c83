import { suggest, UsageError } from '@rehearsal/support';
import type { Party } from '../broker-event';
import { TapServer, type KnownAs, type TapSettings } from './tap-server';

/** How one party reaches us. */
export interface Reception {
  readonly port?: number | undefined;
  readonly knownAs?: KnownAs | undefined;
}

/** The addresses that a running broker has given out. */
export class TapServers {
  readonly #servers = new Map<string, TapServer>();

  constructor(private readonly settings: TapSettings) {}

  /** The same party always gets the same address. */
  urlFor(party: Party, { port, knownAs }: Reception = {}): Promise<string> {
    // Unknown clients that come by another way must be told another address.
    const key = JSON.stringify([party.role, party.service ?? knownAs !== undefined]);
    const listen = { ...this.settings.listen, port };
    const server = this.#servers.get(key) ?? new TapServer(party, { ...this.settings, listen });
    server.knownAs = knownAs ?? server.knownAs;
    this.#servers.set(key, server);
    return server.url();
  }

  /** Those of a service, or else of all the services in a role. */
  named(name: string): TapServer[] {
    const all = [...this.#servers.values()];
    const ofService = all.filter(({ party }) => party.service === name);
    const found = ofService.length > 0 ? ofService : all.filter(({ party }) => party.role === name);
    if (found.length > 0) return found;
    const known = all.flatMap(({ party }) => [party.service, party.role]).filter((one) => one !== undefined);
    throw new UsageError(`urlFor() has given no address to "${name}". ${suggest(name, known)}`);
  }

  unblock(): void {
    for (const server of this.#servers.values()) server.isBlocked = false;
  }

  async close(): Promise<void> {
    const servers = [...this.#servers.values()];
    for (const server of servers) server.shut();
    await this.settings.upstreams.close();
    await Promise.all(servers.map((server) => server.close()));
  }
}
