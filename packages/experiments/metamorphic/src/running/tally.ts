import type { Expectation } from '../expectation';
import type { CaseOutcome, Failure } from './judge-case';

/** What the cases of one check came to. */
export class Tally {
  cases = 0;
  held = 0;
  shrinks = 0;
  failure: Failure | undefined;
  /** Why shrinking ended before it was done, if it did. */
  shrinkingCut: string | undefined;
  /** Why there is no verdict, if messages kept overtaking their executions. */
  unfinished: string | undefined;
  /** The faults of a list that no execution had, though others fired. */
  unfired: readonly string[] = [];
  readonly skipped = new Map<string, number>();
  readonly setAside: { readonly input: unknown; readonly reason: string }[] = [];
  readonly #proven = new Set<Expectation>();
  readonly #silences = new Map<Expectation, string>();

  add(outcome: CaseOutcome): void {
    this.cases++;
    if (outcome.verdict === 'violated') this.failure = outcome;
    else if (outcome.verdict === 'skipped')
      this.skipped.set(outcome.reason, (this.skipped.get(outcome.reason) ?? 0) + 1);
    else {
      this.held++;
      for (const expectation of outcome.held) this.#proven.add(expectation);
      for (const [expectation, reason] of outcome.silent) this.#silences.set(expectation, reason);
    }
  }

  /** Those of a list that never had anything to say, though others did; each with the last reason. */
  get unproven(): string[] {
    return [...this.#silences]
      .filter(([expectation]) => !this.#proven.has(expectation))
      .map(([{ name }, reason]) => `${name}: ${reason}`)
      .concat(this.unfired);
  }
}
