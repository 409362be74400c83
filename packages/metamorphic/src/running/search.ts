import type * as FastCheck from 'fast-check';
import { clock, loadDependency, plural, SeededRandom, TimeoutError } from '@rehearsal/core';
import type { CaseOutcome, Failure } from './judge-case';
import { admits, type Plan } from './plan';
import { runCase } from './run-case';
import { System } from './system';
import { Tally } from './tally';

const DEFAULT_RUNS = 20;
const LARGEST_SEED = 2 ** 31 - 1;

export interface SearchOptions {
  readonly runs: number | undefined;
  readonly seed: number;
  readonly maxShrinks: number;
  readonly deadlines: { readonly shrinking: number; readonly cases: number };
}

/** Shrinking must not slip from a broken relation to an input that the system merely refuses. */
function isSameKind(one: Failure, other: Failure): boolean {
  const kindOf = ({ thrown }: Failure): unknown =>
    thrown && ((thrown.error as Error | undefined)?.name ?? 'thrown');
  return kindOf(one) === kindOf(other);
}

/** Looks for a violation, and then for a simpler one. */
export class Search {
  readonly tally = new Tally();
  readonly system: System;
  readonly #knownGood: System | undefined;
  #shrinksTried = 0;
  #slowest = 0;

  constructor(
    private readonly plan: Plan,
    private readonly options: SearchOptions,
  ) {
    const { definition } = plan;
    this.system = new System(definition);
    this.#knownGood =
      definition.knownGood && new System({ settle: definition.settle, ...definition.knownGood });
  }

  async through(inputs: readonly unknown[]): Promise<void> {
    const random = new SeededRandom(this.options.seed);
    let left = this.options.runs ?? Infinity;
    for (const input of inputs) {
      if (this.#admits(input)) {
        await this.#try(input, random.integer(0, LARGEST_SEED));
        if (--left === 0 || this.tally.failure) return;
      }
    }
  }

  async among(arbitrary: FastCheck.Arbitrary<unknown>): Promise<void> {
    const fc = loadDependency<typeof FastCheck>('fast-check');
    const { seed, runs = DEFAULT_RUNS } = this.options;
    let mistake: { readonly error: unknown } | undefined;
    const property = fc.asyncProperty(
      arbitrary,
      fc.noShrink(fc.noBias(fc.nat(LARGEST_SEED))),
      async (input, caseSeed) => {
        try {
          if (this.tally.failure ? await this.#shrinkTo(input, caseSeed) : this.#admits(input)) {
            if (this.tally.failure === undefined) await this.#try(input, caseSeed);
            return this.tally.failure === undefined;
          }
        } catch (error) {
          mistake = { error };
        }
        throw new fc.PreconditionFailure(mistake !== undefined || this.tally.shrinkingCut !== undefined);
      },
    );
    await fc.check(property, { seed, numRuns: runs, endOnFailure: this.options.maxShrinks === 0 });
    if (mistake) throw mistake.error;
  }

  #admits(input: unknown): boolean {
    const isAdmitted = admits(this.plan.definition, input);
    if (!isAdmitted) this.tally.add({ verdict: 'skipped', reason: 'the input did not meet "given"' });
    return isAdmitted;
  }

  async #try(input: unknown, seed: number): Promise<void> {
    if (clock.now() > this.options.deadlines.cases) {
      const done = `${plural(this.tally.cases, 'case')} of "${this.plan.definition.name}"`;
      throw new TimeoutError(
        `The test's time ran out after ${done}, with no violation. Give it a longer timeout, or fewer runs.`,
      );
    }
    const { outcome, excuse } = await this.#run(input, seed);
    if (excuse !== undefined) this.tally.setAside.push({ input, reason: excuse });
    this.tally.add(
      excuse === undefined
        ? outcome
        : { verdict: 'skipped', reason: 'the version known to be good fails it too' },
    );
  }

  /** Whether `input` became the counterexample. */
  async #shrinkTo(input: unknown, seed: number): Promise<boolean> {
    const { tally, options } = this;
    if (this.#shrinksTried >= options.maxShrinks) tally.shrinkingCut = 'maxShrinks was reached';
    else if (clock.now() + 2 * this.#slowest > options.deadlines.shrinking)
      tally.shrinkingCut = "the test's time ran out";
    if (tally.shrinkingCut !== undefined || !admits(this.plan.definition, input)) return false;
    this.#shrinksTried++;
    const { outcome, excuse } = await this.#run(input, seed);
    if (
      outcome.verdict !== 'violated' ||
      excuse !== undefined ||
      !isSameKind(outcome, tally.failure ?? outcome)
    )
      return false;
    tally.failure = outcome;
    tally.shrinks++;
    return true;
  }

  /** `excuse` is why the good version fails the case too. */
  async #run(input: unknown, seed: number): Promise<{ outcome: CaseOutcome; excuse?: string | undefined }> {
    const start = clock.now();
    const outcome = await runCase(this.plan, this.system, input, seed);
    const good =
      outcome.verdict === 'violated' && this.#knownGood
        ? await runCase(this.plan, this.#knownGood, input, seed)
        : undefined;
    this.#slowest = Math.max(this.#slowest, clock.now() - start);
    return { outcome, excuse: good?.verdict === 'violated' ? good.reason : undefined };
  }
}
