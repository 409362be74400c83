import type { Contract, ContractOptions } from '@rehearsal/contract';
import { resolveLimits } from '@rehearsal/core';
import { checkContractSource, openContract, type ContractSource } from '@rehearsal/exchange';
import { checkProtocol, plainHttpContract } from '@rehearsal/contracts';
import { printableUrl } from '@rehearsal/http';
import { messageOf, UsageError } from '@rehearsal/support';
import type { Callee, Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { Site } from '../definition/site';
import type { Role } from '../role';

type Sources = ContractSource | readonly ContractSource[] | undefined;

function forCalls(contract: Contract): Contract {
  if (contract.events === undefined) return contract;
  throw new UsageError(
    `${printableUrl(contract.source)} describes events. Give it to a role: as a file, as a loaded contract, or at a URL with "asyncapi" in it.`,
  );
}

function forEvents(contract: Contract): Contract {
  return checkProtocol(contract, 'events');
}

/** The contracts of one run, each read once. */
export class ContractShelf {
  readonly plain: Contract;
  readonly #contracts = new Map<Role | Player, Contract>();
  /** By role, or by the name of a broker. */
  readonly #ofEvents = new Map<Role | string, readonly Contract[]>();
  readonly #routed = new Map<Role, Contract>();

  private constructor(options: ContractOptions) {
    this.plain = plainHttpContract(resolveLimits(options.limits));
  }

  static async load(
    definition: Definition,
    players: readonly Player[],
    options: ContractOptions,
  ): Promise<ContractShelf> {
    const shelf = new ContractShelf(options);
    for (const role of definition.cast.roles) {
      const { routes } = role.options;
      if (routes) shelf.#routed.set(role, plainHttpContract(resolveLimits(options.limits), routes));
    }
    const loading = new Map<ContractSource, Promise<Contract>>();
    const load = (given: Sources, site: Site, check: typeof forCalls): Promise<Contract[]> =>
      Promise.all(
        [given ?? []].flat().map(async (source) => {
          try {
            const contract = loading.get(source) ?? openContract(checkContractSource('It', source), options);
            loading.set(source, contract);
            return check(await contract);
          } catch (error) {
            throw site.at('contract').error(messageOf(error), { cause: error });
          }
        }),
      );
    const loadCalls = async (owner: Role | Player, source: Sources, site: Site): Promise<void> => {
      for (const contract of await load(source, site, forCalls)) shelf.#contracts.set(owner, contract);
    };
    const loadEvents = async (owner: Role | string, sources: Sources, site: Site): Promise<void> => {
      shelf.#ofEvents.set(owner, await load(sources, site, forEvents));
    };
    const { cast, site } = definition;
    await Promise.all([
      ...cast.roles.flatMap((role) => [
        loadCalls(role, role.contract, site.at('roles', role.name)),
        loadEvents(role, role.eventContract, site.at('roles', role.name)),
      ]),
      ...players.map((player) => loadCalls(player, player.service.contract, player.site)),
      ...Object.entries(definition.options.brokers ?? {}).map(([name, { contract }]) =>
        loadEvents(name, contract, site.at('brokers', name)),
      ),
    ]);
    return shelf;
  }

  /** Plain HTTP with the routes that a role has in place of a contract, if it has. */
  routesOf(role: Role | undefined): Contract | undefined {
    return role && this.#routed.get(role);
  }

  of(owner: Role | Player | undefined): Contract | undefined {
    return owner && this.#contracts.get(owner);
  }

  /** The AsyncAPI documents of a role, or of the broker of this name. */
  eventsOf(owner: Role | string): readonly Contract[] {
    return this.#ofEvents.get(owner) ?? [];
  }

  /** Calls are read by the role's contract, since that is what the caller relies on. */
  forCallsTo({ role, player }: Callee): Contract | undefined {
    return this.of(role) ?? this.of(player);
  }

  /** The path at which it is served: the one that its service states, or else that in its contract. */
  pathOf({ name, role, player }: Callee): string {
    const { path } = player?.service.options ?? {};
    const stated = typeof path === 'object' ? path[name] : path;
    const address = (this.of(player) ?? this.of(role))?.operations[0]?.wire.address;
    return stated ?? URL.parse(address ?? '/', 'http://host')?.pathname ?? '/';
  }
}
