import { LimitError } from '@rehearsal/support';
import { labelsOf, scenariosOf, watchesTheEnd, type CompiledRule } from '../compiling/compiled-rule';
import { Automaton } from './automaton';
import { firstOfEach, numberKeys } from './graphs';
import { isComplete, MOST_POINTS, ONLY_BEGIN, stepsOf, type PointSet, type Truth } from './scenario-steps';
import { StateTable, type StateBound } from './state-bound';

/** One way to place the antecedent so far, and for each consequent every way to extend it. */
interface Attempt {
  readonly placed: PointSet;
  readonly extensions: readonly (readonly PointSet[])[];
}

function sorted(numbers: Iterable<number>): number[] {
  return [...new Set(numbers)].sort((one, other) => one - other);
}

/** Whether `one` ends in a violation whenever `other` does. */
function isWorse(one: Attempt, other: Attempt): boolean {
  return (
    one.placed === other.placed &&
    one.extensions.every((sets, place) => sets.every((set) => other.extensions[place]?.includes(set)))
  );
}

/** The attempts of one rule, by number. A trace breaks the rule when some attempt ends as a violation. */
class Attempts {
  readonly #table: StateTable<Attempt>;
  readonly #moves: number[][][] = [];

  constructor(
    readonly rule: CompiledRule,
    readonly columns: readonly Truth[],
    bound: StateBound,
    task: string,
  ) {
    this.#table = new StateTable(
      ({ placed, extensions }) => `${placed}:${extensions.join(';')}`,
      bound,
      task,
    );
    this.#table.numberOf({ placed: ONLY_BEGIN, extensions: rule.consequents.map(() => [ONLY_BEGIN]) });
  }

  isViolation(number: number): boolean {
    const { placed, extensions } = this.#table.at(number);
    const { antecedent, consequents } = this.rule;
    return (
      isComplete(antecedent, placed) &&
      !consequents.some((consequent, place) => extensions[place]?.some((set) => isComplete(consequent, set)))
    );
  }

  /** What becomes of these attempts, less those that another makes needless. */
  next(numbers: readonly number[], column: number): number[] {
    const all = sorted(
      numbers.flatMap((number) => ((this.#moves[number] ??= [])[column] ??= this.#step(number, column))),
    );
    const lost = all.find((number) => this.#isLost(this.#table.at(number)));
    if (lost !== undefined) return [lost];
    return all.filter(
      (one) => !all.some((other) => other !== one && isWorse(this.#table.at(other), this.#table.at(one))),
    );
  }

  #isLost({ placed, extensions }: Attempt): boolean {
    const { antecedent } = this.rule;
    return (
      !watchesTheEnd(antecedent) &&
      isComplete(antecedent, placed) &&
      extensions.every((sets) => sets.length === 0)
    );
  }

  #step(number: number, column: number): number[] {
    const before = this.#table.at(number);
    const isTrue = this.columns[column] as Truth;
    const count = (sets: number): void => this.#table.bound.check(sets, this.#table.task);
    return stepsOf(this.rule.antecedent, before.placed, 0, isTrue, count).map((placed) => {
      const given = placed & ~before.placed;
      const extensions = this.rule.consequents.map((consequent, place) =>
        sorted(
          (before.extensions[place] ?? []).flatMap((set) => stepsOf(consequent, set, given, isTrue, count)),
        ),
      );
      return this.#table.numberOf({ placed, extensions });
    });
  }
}

/** The minimal automaton of the traces that do not violate the rule's propositional part. */
export function ruleAutomaton(rule: CompiledRule, letters: readonly Truth[], bound: StateBound): Automaton {
  if (scenariosOf(rule).some(({ names }) => names.length - 2 > MOST_POINTS)) {
    throw new LimitError(
      `Rule "${rule.name}" has over ${MOST_POINTS} points in one scenario, too many to analyse.`,
    );
  }
  const task = `translating the rule "${rule.name}"`;
  const labels = labelsOf(rule);
  const columns = numberKeys(letters.map((isTrue) => labels.map(isTrue).join()));
  const truths = firstOfEach(columns).map((letter) => letters[letter] as Truth);
  const attempts = new Attempts(rule, truths, bound, task);

  const table = new StateTable<readonly number[]>(String, bound, task);
  table.numberOf([0]);
  const moves: number[][] = [];
  for (const state of table.states)
    moves.push(truths.map((_, column) => table.numberOf(attempts.next(state, column))));
  const accepting = table.states.map((state) => !state.some((attempt) => attempts.isViolation(attempt)));
  return Automaton.minimal(columns, moves, accepting);
}
