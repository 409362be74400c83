import type * as FastCheck from 'fast-check';
import { clock, loadDependency, plural, SeededRandom, TimeoutError } from '@rehearsal/support';
import { isLossless } from '../catalogue/disturbances';
import { OutOfTime } from '../silences/deadline';
import type { SilenceOptions } from '../silences/silences';
import { Unfinished } from '../silences/trials';
import type { CaseOutcome, Failure } from './judge-case';
import { NameCheck } from './name-check';
import { admits, type Plan } from './plan';
import { System } from './system';
import { Tally } from './tally';
import { tryCase } from './try-case';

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

/**
 * Only the very last execution's state is read again after a full wait. That cannot vouch for the source if the fault
 * keeps the work from being done, nor for the other faults of a list, so those get full waits of their own.
 */
function waitsOf({ definition: { state }, disturbances }: Plan): SilenceOptions {
  const isThorough = state !== undefined && (disturbances.length > 1 || !disturbances.every(isLossless));
  return { firstInFull: isThorough ? 'always' : 'never', followsDuplicates: isThorough, isStateless: !state };
}

/** Looks for a violation, and then for a simpler one. */
export class Search {
  readonly system: System;
  readonly #names: NameCheck;
  private tally = new Tally();
  readonly #knownGood: System | undefined;
  #shrinksTried = 0;
  #slowest = 0;

  constructor(
    private readonly plan: Plan,
    private readonly options: SearchOptions,
  ) {
    const { definition } = plan;
    this.system = new System(definition, waitsOf(plan));
    this.#names = new NameCheck(plan);
    this.#knownGood =
      definition.knownGood &&
      new System({ settle: definition.settle, ...definition.knownGood }, waitsOf(plan), this.system);
  }

  async run(inputs: unknown[] | FastCheck.Arbitrary<unknown>): Promise<Tally> {
    const { trials, trace } = this.system;
    const [searcher = this.#knownGood?.trials, other] = [trials, trials && this.#knownGood?.trials];
    const search = async (): Promise<void> => {
      [this.tally, this.#shrinksTried] = [new Tally(), 0];
      const stop = other === searcher ? undefined : other?.begin();
      await (Array.isArray(inputs) ? this.#through(inputs) : this.#among(inputs)).finally(stop);
    };
    try {
      await (searcher?.search(search) ?? search());
    } catch (error) {
      if (error instanceof OutOfTime && this.tally.failure)
        return Object.assign(this.tally, { shrinkingCut: "the test's time ran out" });
      if (!(error instanceof Unfinished)) throw error;
      return Object.assign(new Tally(), { unfinished: error.message });
    }
    const { unfired } = this.system;
    const patterns = unfired.flatMap(({ pattern, action }) =>
      action.kind === 'reorder' && action.behind ? [pattern, action.behind] : [pattern],
    );
    // An execution that broke down has not shown what it would have had.
    if (this.tally.failure?.thrown === undefined) this.#names.refuseSlips(trace, patterns);
    this.tally.unfired = unfired.map((fault) => `the fault never fired: ${fault.toString()}`);
    return this.tally;
  }

  async #through(inputs: readonly unknown[]): Promise<void> {
    const random = new SeededRandom(this.options.seed);
    let left = this.options.runs ?? Infinity;
    for (const input of inputs) {
      if (this.#admits(input)) {
        await this.#try(input, random.integer(0, LARGEST_SEED));
        if (--left === 0 || this.tally.failure) return;
      }
    }
  }

  async #among(arbitrary: FastCheck.Arbitrary<unknown>): Promise<void> {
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
    const { outcome, executions, duration } = await tryCase(this.plan, this.system, input, seed);
    for (const execution of executions) this.#names.note(execution);
    const good =
      outcome.verdict === 'violated' && this.#knownGood
        ? await tryCase(this.plan, this.#knownGood, input, seed)
        : undefined;
    this.#slowest = Math.max(this.#slowest, duration + (good?.duration ?? 0));
    return { outcome, excuse: good?.outcome.verdict === 'violated' ? good.outcome.reason : undefined };
  }
}
