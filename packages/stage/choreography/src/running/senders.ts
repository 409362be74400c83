import { createServer, type Socket } from 'node:net';
import { leadLoadOn } from '@rehearsal/load';
import { clock } from '@rehearsal/support';
import { Listener } from '@rehearsal/transport';
import type { Callee, Player } from '../definition/cast';
import { callerOf } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { allDone } from './all-done';
import { OwnConnections } from './own-connections';
import type { Part } from './part';
import type { Route, Routes } from './routes';
import type { Services } from './services';

/** Those whose entrance a service is given, to tell others of. */
export function advertisedIn(plans: readonly ServicePlan[]): Callee[] {
  const references = plans.flatMap((plan) => plan.references);
  return [...new Set(references.flatMap((to) => (to.kind === 'partner' && !to.caller ? [to.callee] : [])))];
}

/** A function shares its connections with the test and with other functions, so its calls cannot be told apart. */
export function traceableIn(plans: readonly ServicePlan[]): Player[] {
  return plans.filter(({ command }) => command !== undefined).map(({ player }) => player);
}

function listenerOf(route: Route | undefined): Listener | undefined {
  return route && Listener.at(new URL(route.interceptor.localUrl).host);
}

/** Finds out which service has called at an entrance, and leads it to its own edge. */
export class Senders implements Part {
  readonly #loadDoors: Listener[] = [];
  #own: OwnConnections | undefined;

  constructor(
    private readonly plans: readonly ServicePlan[],
    private readonly routes: Routes,
    private readonly services: Services,
  ) {}

  async open(): Promise<void> {
    const players = traceableIn(this.plans);
    for (const callee of players.length > 0 ? advertisedIn(this.plans) : []) {
      const entrance = this.routes.find(callee);
      if (entrance === undefined) continue;
      await allDone(players.map((player) => this.routes.edge(callee, callerOf(player, callee))));
      this.#own ??= new OwnConnections();
      const serve = listenerOf(entrance)?.divert((socket) => this.#edgeFor(socket, entrance));
      if (serve) await this.#openLoadDoor(entrance, serve);
    }
  }

  async close(): Promise<void> {
    this.#own?.close();
    await allDone(this.#loadDoors.map((door) => door.close()));
  }

  /** A load comes from another thread or from k6, and the time to learn that would be measured as latency. */
  async #openLoadDoor({ callee, interceptor }: Route, serve: (socket: Socket) => void): Promise<void> {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, serve);
    const door = await Listener.open(server, `The way for load on ${callee.name}`);
    this.#loadDoors.push(door);
    leadLoadOn(interceptor.trace, new URL(interceptor.localUrl).origin, `http://${door.localAuthority}`);
  }

  async #edgeFor(socket: Socket, { callee, interceptor: { trace } }: Route): Promise<Listener | undefined> {
    // By then a client in this thread has heard that it is connected.
    if (!this.#own?.has(socket)) await clock.nextTurn();
    if (this.#own?.has(socket)) return undefined;
    const player = await this.services.callerAt(socket);
    if (player === undefined) return undefined;
    const caller = callerOf(player, callee);
    // That a service calls itself is not expected until it is seen.
    if (caller.role !== undefined) trace.vocabulary.addLink({ from: caller.role, to: callee.name });
    return listenerOf(this.routes.find(callee, caller));
  }
}
