import { checkOptionNames, formatValue, plural, UsageError, type Result } from '@rehearsal/support';
import { COMPARISONS, type ComparisonOperator } from './formulas/comparison';
import type { Formula } from './formulas/formula';
import { checkEnough, checkOutput, checkPairs, numberProblem, shapeProblem } from './pairs/check-pairs';
import type { ExecutionPair, LabelledPair } from './pairs/pair';
import { Problem } from './search/problem';
import {
  checkSearchOptions,
  search,
  SEARCH_OPTION_NAMES,
  type SearchOptions,
  type SearchOutcome,
  type StopReason,
} from './search/search';

export interface InferenceOptions extends SearchOptions {
  readonly pairs: readonly LabelledPair[];
  /** The field of the follow-up's output that the relation is about. */
  readonly output: string;
  readonly operator: ComparisonOperator;
}

/** What a search came to. A relation that it found holds on every correct pair that it was given. */
export class InferredRelation implements Result {
  readonly verdict: 'found' | 'none';
  /** As `formula()` reads it. Undefined if nothing was found. */
  readonly expression: string | undefined;
  /** Of the incorrect pairs given, the share on which it holds, from 0 to 1. */
  readonly falseNegativeRate: number;
  readonly generations: number;
  /** How many trees were bred and judged. */
  readonly evaluations: number;
  readonly stoppedBy: StopReason;
  readonly #formula: Formula | undefined;

  /** @internal */
  constructor(problem: Problem, { finalists: [best], generations, evaluations, stoppedBy }: SearchOutcome) {
    this.#formula = best && problem.formulaOf(best.tree);
    this.verdict = best ? 'found' : 'none';
    this.expression = this.#formula?.toString();
    this.falseNegativeRate = best ? best.falseNegatives / problem.incorrect.length : 1;
    this.generations = generations;
    this.evaluations = evaluations;
    this.stoppedBy = stoppedBy;
  }

  /** False too where the formula divides by zero. Throws if nothing was found. */
  readonly holds = (pair: ExecutionPair): boolean => {
    const formula = this.#formula;
    if (!formula) throw new UsageError(`${this.toString()} Look at the verdict before calling holds().`);
    const problem =
      shapeProblem(pair) ?? formula.reads.map((read) => numberProblem(pair, read)).find(Boolean);
    if (problem) throw new UsageError(`The pair cannot be judged: ${problem}`);
    return formula.holds(pair);
  };

  get passed(): boolean {
    return this.verdict === 'found';
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    return (
      this.expression ??
      `No relation was found in ${plural(this.generations, 'generation')}: none held on every correct pair ` +
        'and rejected more incorrect ones than chance would.'
    );
  }
}

/** Searches for `followUp.output[output] <operator> F`, where F reads the source and the follow-up's input. */
export async function inferRelation(options: InferenceOptions): Promise<InferredRelation> {
  if (typeof options !== 'object' || options === null)
    throw new UsageError(`inferRelation takes { pairs, output, operator }, not ${formatValue(options, 80)}.`);
  checkOptionNames('inferRelation', options, ['pairs', 'output', 'operator', ...SEARCH_OPTION_NAMES]);
  checkSearchOptions(options);
  const { pairs, output, operator } = options;
  if (!COMPARISONS.includes(operator))
    throw new UsageError(
      `operator must be one of ${COMPARISONS.join(' ')}, not ${formatValue(operator, 80)}.`,
    );
  if (typeof output !== 'string')
    throw new UsageError(`output must name a field of the outputs, not ${formatValue(output, 80)}.`);
  const isList: boolean = Array.isArray(pairs);
  if (!isList) throw new UsageError(`pairs must be a list, not ${formatValue(pairs, 80)}.`);
  const nameOf = (index: number): string => `pairs[${index}]`;
  checkPairs(pairs, (problem, index) => new UsageError(`${nameOf(index)}: ${problem}`), nameOf);
  checkEnough(pairs);
  checkOutput(output, pairs);
  const problem = new Problem(pairs, output, operator);
  return new InferredRelation(problem, await search(problem, options));
}
