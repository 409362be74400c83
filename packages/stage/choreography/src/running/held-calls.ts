import { clock } from '@rehearsal/support';
import type { RunningService } from '../running-service';
import type { Journal } from './journal';

const POLL = 10;
/** How long services may seem to wait for each other, since one may listen without waiting for its reply. */
const DEADLOCK_AFTER = 1000;
const NOTE_AFTER = 1000;

/** The calls of one caller to one service, which go on in the order in which they came. */
interface Hold {
  readonly caller: RunningService | undefined;
  readonly callee: RunningService;
  readonly over: Promise<void>;
}

/** Keeps calls to a service that is coming up until it listens. A call to one that is down is never kept. */
export class HeldCalls {
  /** The services that will be started once those that they need are ready. */
  readonly queued = new Set<RunningService>();
  #holds: Hold[] = [];

  constructor(private readonly journal: Journal) {}

  /** Undefined if the call can go on at once. */
  hold(callee: RunningService, caller: RunningService | undefined): Promise<void> | undefined {
    const earlier = this.#holds.find((hold) => hold.callee === callee && hold.caller === caller);
    // Even when its time is up, it takes one look to learn at which address it listens.
    const isKnown = !this.queued.has(callee) && !callee.nodes.some(({ port }) => port?.isUnseen);
    if (earlier !== undefined || isKnown) return earlier?.over;
    const over: Promise<void> = this.#wait(callee, caller).finally(() => {
      this.#holds = this.#holds.filter((hold) => hold.over !== over);
    });
    this.#holds.push({ caller, callee, over });
    return over;
  }

  async #wait(callee: RunningService, caller: RunningService | undefined): Promise<void> {
    const cancelNote = clock.after(NOTE_AFTER, () =>
      this.journal.noteEvent(callee.name, 'is being called, but does not listen on its port yet'),
    );
    let stuckSince: number | undefined;
    for (; ; await clock.sleep(POLL)) {
      await Promise.all(callee.nodes.map(async ({ port }) => port?.probe()));
      if (!this.#isDue(callee)) break;
      if (caller === undefined || !this.#waitsFor(callee, caller)) continue;
      stuckSince ??= clock.now();
      if (clock.now() - stuckSince > DEADLOCK_AFTER) break;
    }
    cancelNote();
  }

  #isDue(service: RunningService): boolean {
    return this.queued.has(service) || service.nodes.some(({ port }) => port?.isDue);
  }

  /** Whether `first` may be unable to come up before `last` has. */
  #waitsFor(first: RunningService, last: RunningService): boolean {
    const isComingUp = (service: RunningService): boolean =>
      this.#isDue(service) || service.node.port?.life?.isStarting === true;
    const candidates = [...this.queued, ...this.#holds.flatMap(({ caller }) => caller ?? [])];
    const chain = new Set([first]);
    for (const service of chain) {
      const called = this.#holds.filter(({ caller }) => caller === service).map(({ callee }) => callee);
      const needs = this.queued.has(service) ? service.plan.needs : [];
      const needed = candidates.filter(({ plan }) => needs.includes(plan.player));
      for (const next of [...called, ...needed]) if (isComingUp(next)) chain.add(next);
    }
    return chain.has(last);
  }
}
