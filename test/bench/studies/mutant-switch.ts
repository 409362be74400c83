/** Far more than any honest request takes, and few enough that an endless loop cannot fill the memory. */
const MOST_STEPS = 2_000_000;

/** What code that Stryker has instrumented consults at every mutant. */
export class MutantSwitch {
  /** Stryker's counters, by mutant. */
  readonly mutantCoverage = { static: {} as Record<string, number>, perTest: {} };
  #steps = 0;

  /** @param active A mutant's id, or undefined for the original code. */
  constructor(public active?: string) {}

  /** Every loop's condition is a mutant, so this also ends an endless loop, as a crash. */
  get activeMutant(): string | null {
    if (this.#steps++ === 0) setImmediate(() => (this.#steps = 0));
    if (this.#steps > MOST_STEPS) throw new Error('The mutant does not end.');
    return this.active ?? null;
  }

  /** The mutants whose code has run since the last call. */
  takeCovered(): Set<string> {
    const counters = this.mutantCoverage.static;
    const covered = new Set(Object.keys(counters));
    for (const id of covered) delete counters[id];
    return covered;
  }
}
