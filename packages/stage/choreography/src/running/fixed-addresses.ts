import type { Trace } from '@rehearsal/core';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import { callerOf } from '../definition/reference';
import type { FixedAddress } from '../definition/fixed-address';
import { isStartedByRun, type ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import type { Brokers } from './brokers';
import type { Casting } from './casting';
import type { Dependencies } from './dependencies';
import type { Journal } from './journal';
import type { Part } from './part';
import type { Routes } from './routes';

/** Where one service's dialling of a fixed address must lead. */
export interface Redirect {
  readonly host: string;
  readonly port: number;
  /** `host:port` of that service's own edge, for `Listener.at`. */
  readonly edge: string;
}

export interface AddressSurroundings {
  readonly definition: Definition;
  readonly casting: Casting;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly allow: readonly string[];
  readonly routes: Routes;
  readonly brokers: Brokers;
  readonly dependencies: Dependencies;
}

/** Leads each service from the fixed addresses to its own edges. */
export class FixedAddresses implements Part {
  readonly #redirects = new Map<Player, Redirect[]>();

  constructor(private readonly surroundings: AddressSurroundings) {}

  async open(): Promise<void> {
    const { definition, casting } = this.surroundings;
    for (const { player } of casting.started.filter(({ player }) => isStartedByRun(player.service))) {
      const redirects: Redirect[] = [];
      for (const address of definition.addresses) {
        const url = await this.#edge(player, address);
        if (url !== undefined)
          redirects.push({ host: address.host, port: address.port, edge: new URL(url).host });
      }
      this.#redirects.set(player, redirects);
    }
  }

  redirectsOf(player: Player): readonly Redirect[] {
    return this.#redirects.get(player) ?? [];
  }

  /** @param _port The one that the run has reserved for it. */
  redirect(_plan: ServicePlan, _port: number, launch: Launch): Launch {
    return launch;
  }

  async #edge(player: Player, { owner }: FixedAddress): Promise<string | undefined> {
    const { routes, brokers, dependencies } = this.surroundings;
    if (owner.kind === 'partner')
      return (await routes.edge(owner.callee, callerOf(player, owner.callee)))?.interceptor.localUrl;
    if (owner.kind === 'broker') return brokers.tap(owner.name, callerOf(player));
    return dependencies.urlFor(owner.name, player.name);
  }
}
