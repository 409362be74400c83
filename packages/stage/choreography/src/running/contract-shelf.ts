import type { Contract, ContractOptions } from '@rehearsal/contract';
import { resolveLimits } from '@rehearsal/core';
import { checkContractSource, openContract, type ContractSource } from '@rehearsal/exchange';
import { checkProtocol, plainHttpContract, servicesOf } from '@rehearsal/contracts';
import { printableUrl } from '@rehearsal/http';
import { messageOf, UsageError } from '@rehearsal/support';
import type { Callee, Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { Site } from '../definition/site';
import { openRoleContract, withImportPaths } from '../open-role-contract';
import { Role } from '../role';

type Sources = ContractSource | readonly ContractSource[] | undefined;

/** A broker goes by its name. */
type Owner = Role | Player | string;

/** For one run, whose options differ only in their import paths. */
function openingEachOnce(): typeof openContract {
  const loading = new Map<ContractSource, Promise<Contract>>();
  return (source, options) => {
    const key = typeof source === 'string' ? JSON.stringify([source, options.importPaths]) : source;
    const contract = loading.get(key) ?? openContract(source, options);
    loading.set(key, contract);
    return contract;
  };
}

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
    const open = openingEachOnce();
    const load = (owner: Owner, given: Sources, site: Site, check: typeof forCalls): Promise<Contract[]> =>
      Promise.all(
        [given ?? []].flat().map(async (source) => {
          try {
            checkContractSource('It', source);
            const roles = typeof owner === 'object' && 'roles' in owner ? owner.roles : [];
            return check(
              await (owner instanceof Role
                ? openRoleContract(owner, source, options, open)
                : open(source, withImportPaths(options, roles))),
            );
          } catch (error) {
            throw site.at('contract').error(messageOf(error), { cause: error });
          }
        }),
      );
    const loadCalls = async (owner: Role | Player, source: Sources, site: Site): Promise<void> => {
      for (const contract of await load(owner, source, site, forCalls)) shelf.#contracts.set(owner, contract);
    };
    const loadEvents = async (owner: Role | string, sources: Sources, site: Site): Promise<void> => {
      shelf.#ofEvents.set(owner, await load(owner, sources, site, forEvents));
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

  /** The gRPC services that it is called for. */
  servicesOf(player: Player): string[] {
    const owners = player.roles.length > 0 ? player.roles : [undefined];
    return [...new Set(owners.flatMap((role) => servicesOf(this.of(role) ?? this.of(player))))];
  }

  /** The path at which it is served: the one that its service states, or else that in its contract. */
  pathOf({ name, role, player }: Callee): string {
    // A gRPC method's path is the whole path, even if the service has one for its other roles.
    if (servicesOf(this.of(role) ?? this.of(player)).length > 0) return '/';
    const { path } = player?.service.options ?? {};
    const stated = typeof path === 'object' ? path[name] : path;
    const address = (this.of(player) ?? this.of(role))?.operations[0]?.wire.address;
    return stated ?? URL.parse(address ?? '/', 'http://host')?.pathname ?? '/';
  }
}
