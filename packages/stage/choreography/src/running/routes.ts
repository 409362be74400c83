import type { Limits, Problem, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import type { ClientTls, ServerTls } from '@rehearsal/http';
import { Interceptor, type Target } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import type { ListenOptions } from '@rehearsal/transport';
import { misnamed, type Callee } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { Caller } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { allDone } from './all-done';
import type { ContractShelf } from './contract-shelf';
import type { Part } from './part';

/** One way to a callee. Without a caller it is the callee's entrance, which anybody may use. */
export interface Route {
  readonly callee: Callee;
  readonly caller: Caller | undefined;
  readonly target: Target;
  readonly interceptor: Interceptor;
}

export interface RouteSettings extends ListenOptions {
  readonly trace: Trace;
  readonly targetTls: ClientTls | undefined;
  readonly limits: Partial<Limits> | undefined;
}

function keyOf({ name, player }: Callee, caller: Caller | undefined, isSecure: boolean): string {
  return JSON.stringify([name, player?.name, caller?.role, caller?.service, isSecure]);
}

/** The interceptors of a run. Each caller has its own for each callee, which is how senders are known. */
export class Routes implements Part {
  readonly all: Route[] = [];
  readonly #byEnds = new Map<string, { route: Route; opened: Promise<unknown> }>();

  constructor(
    private readonly definition: Definition,
    private readonly callers: readonly ServicePlan[],
    private readonly targetOf: (callee: Callee, contracts: ContractShelf) => Target | undefined,
    private readonly settings: RouteSettings,
    private readonly faults: FaultPlan,
  ) {}

  get entrances(): Route[] {
    return this.all.filter(({ caller }) => caller === undefined);
  }

  find(callee: Callee, caller?: Caller): Route | undefined {
    return this.#byEnds.get(keyOf(callee, caller, false))?.route;
  }

  /** Opens a caller's own way to a callee, unless it has one. Undefined if nobody takes the callee's calls. */
  async edge(callee: Callee, caller: Caller, tls?: ServerTls): Promise<Route | undefined> {
    const entrance = this.find(callee);
    return entrance && this.#add(callee, caller, entrance.target, tls);
  }

  /** The way in for a test. Of a role's several services, that of the first. */
  entrance(name: string): Route {
    const callees = this.definition.cast.calleesNamed(name, misnamed);
    const callee = callees.find(({ player }) => player?.name === name) ?? callees[0];
    const route = callee && this.find(callee);
    if (route) return route;
    throw new UsageError(`"${name}" cannot be called: it has no contract or address in this run.`);
  }

  async open(contracts: ContractShelf): Promise<void> {
    const references = this.callers.flatMap((plan) => plan.references).filter((to) => to.kind === 'partner');
    await allDone(
      this.definition.cast.callees.flatMap((callee) => {
        const target = this.targetOf(callee, contracts);
        const callers = references.filter((to) => to.callee === callee).map(({ caller }) => caller);
        return target ? [undefined, ...callers].map((caller) => this.#add(callee, caller, target)) : [];
      }),
    );
  }

  /** The protocols that were refused. The faults are the run's, and are not the routes' to tell of. */
  problems(): Problem[] {
    return this.all.flatMap(({ interceptor }) => interceptor.problems());
  }

  async close(): Promise<void> {
    await allDone(this.all.map(({ interceptor }) => interceptor.stop()));
  }

  async #add(callee: Callee, caller: Caller | undefined, target: Target, tls?: ServerTls): Promise<Route> {
    const key = keyOf(callee, caller, tls !== undefined);
    let known = this.#byEnds.get(key);
    if (known === undefined) {
      const interceptor = new Interceptor({ ...this.settings, tls });
      const parties = { from: caller?.role, fromService: caller?.service, toService: callee.player?.name };
      const route = { callee, caller, target, interceptor };
      known = { route, opened: interceptor.open(target, parties, this.faults) };
      this.#byEnds.set(key, known);
      this.all.push(route);
    }
    await known.opened;
    return known.route;
  }
}
