import type { StepTemplates } from '@rehearsal/metamorphic';
import type { Settings } from './exploration-options';
import { describeFault, faultsIn, isCompatible, type ExploredFault } from './explored-fault';
import type { Played } from './play-scenario';

/** A set of faults: those of an earlier run, and last one more, on a message that this run had. */
export interface Planned {
  readonly faults: readonly ExploredFault[];
  readonly parent?: Played;
}

/** The sets of faults that are still to be tried, smaller ones first. */
export class Agenda {
  readonly #parents: Played[] = [];
  readonly #taken = new Set<string>();
  /** The first parent's, last one first. */
  #planned: Planned[] = [{ faults: [] }];
  #isFirstParentOpen = false;

  constructor(
    private readonly settings: Settings,
    private readonly templates: StepTemplates,
  ) {}

  /** Faults on the messages that appear only under this run's faults are how recovery paths are reached. */
  extend(played: Played): void {
    if (played.fired.length < this.settings.maxFaults) this.#parents.push(played);
  }

  /** After an id has been learnt, the messages have other names and numbers. */
  planAgain(): void {
    this.#planned = [];
    this.#isFirstParentOpen = false;
  }

  take(): Planned | undefined {
    for (;;) {
      const next = this.#planned.pop();
      if (next) {
        const key = next.faults.map(describeFault).sort().join('\n');
        if (this.#taken.size < this.#taken.add(key).size) return next;
        continue;
      }
      if (this.#isFirstParentOpen) this.#parents.shift();
      const [parent] = this.#parents;
      this.#isFirstParentOpen = parent !== undefined;
      if (parent === undefined) return undefined;
      this.#planned = this.#extensionsOf(parent).reverse();
    }
  }

  #extensionsOf(parent: Played): Planned[] {
    this.templates.apply(parent.trace.messages);
    return faultsIn(parent.trace, this.settings)
      .filter((next) => parent.fired.every((fault) => isCompatible(fault, next)))
      .map((next) => ({ faults: [...parent.fired, next], parent }));
  }
}
