import type { Limits, Problem, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import type { ClientTls } from '@rehearsal/http';
import { Interceptor, type Target } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import type { Network } from '../choreography-options';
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

export interface RouteSettings extends Network {
  readonly trace: Trace;
  readonly targetTls: ClientTls | undefined;
  readonly limits: Partial<Limits> | undefined;
}

/** The interceptors of a run. Each caller has its own for each callee, which is how senders are known. */
export class Routes implements Part {
  readonly all: Route[] = [];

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
    return this.all.find(
      (route) =>
        route.callee === callee &&
        route.caller?.service === caller?.service &&
        route.caller?.role === caller?.role,
    );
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

  async #add(callee: Callee, caller: Caller | undefined, target: Target): Promise<void> {
    if (this.find(callee, caller)) return;
    const interceptor = new Interceptor(this.settings);
    this.all.push({ callee, caller, target, interceptor });
    const parties = { from: caller?.role, fromService: caller?.service, toService: callee.player?.name };
    await interceptor.open(target, parties, this.faults);
  }
}
