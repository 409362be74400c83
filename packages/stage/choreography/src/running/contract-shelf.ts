import type { Contract, ContractOptions } from '@rehearsal/contract';
import { resolveLimits } from '@rehearsal/core';
import { openContract, type ContractSource } from '@rehearsal/exchange';
import { plainHttpContract } from '@rehearsal/contracts';
import { messageOf } from '@rehearsal/support';
import type { Callee, Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { Site } from '../definition/site';
import type { Role } from '../role';

/** The contracts of one run, each read once. */
export class ContractShelf {
  readonly plain: Contract;
  readonly #contracts = new Map<Role | Player, Contract>();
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
    const load = async (
      owner: Role | Player,
      source: ContractSource | undefined,
      site: Site,
    ): Promise<void> => {
      if (source === undefined) return;
      const contract = loading.get(source) ?? openContract(source, options);
      loading.set(source, contract);
      try {
        shelf.#contracts.set(owner, await contract);
      } catch (error) {
        throw site.at('contract').error(messageOf(error), { cause: error });
      }
    };
    await Promise.all([
      ...definition.cast.roles.map((role) =>
        load(role, role.contract, definition.site.at('roles', role.name)),
      ),
      ...players.map((player) => load(player, player.service.contract, player.site)),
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
