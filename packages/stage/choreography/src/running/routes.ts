import type { Limits, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import type { ClientTls } from '@rehearsal/http';
import { Interceptor, type Target } from '@rehearsal/interceptor';
import type { Network } from '../choreography-options';
import type { Callee } from '../definition/cast';
import type { Caller } from '../definition/reference';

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
export class Routes {
  readonly all: Route[] = [];

  constructor(
    private readonly settings: RouteSettings,
    private readonly faults: FaultPlan,
  ) {}

  find(callee: Callee, caller?: Caller): Route | undefined {
    return this.all.find(
      (route) =>
        route.callee === callee &&
        route.caller?.service === caller?.service &&
        route.caller?.role === caller?.role,
    );
  }

  async open(callee: Callee, caller: Caller | undefined, target: Target): Promise<void> {
    if (this.find(callee, caller)) return;
    const interceptor = new Interceptor(this.settings);
    this.all.push({ callee, caller, target, interceptor });
    const parties = { from: caller?.role, fromService: caller?.service, toService: callee.player?.name };
    await interceptor.open(target, parties, this.faults);
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map(({ interceptor }) => interceptor.stop()));
  }
}
