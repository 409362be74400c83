import {
  Expectation,
  HOLDS,
  isErrorReply,
  vacuous,
  violated,
  type Execution,
  type Finding,
} from '@rehearsal/metamorphic';
import { checkOptionNames, splitPath, suggest } from '@rehearsal/support';
import type { Formula } from './formulas/formula';
import { parseFormula } from './formulas/parse-formula';
import { tidy, type Tree } from './formulas/tree';
import { featureIn, featureText, type ExecutionPair, type MeasuredExecution } from './pairs/pair';
import { withFeatures } from './pairs/with-features';
import { checkFeatures, isOfTrace, isTally, measure, type Features } from './recording/measure';

export interface FormulaOptions<Input = never, Output = never> {
  readonly features?: Features<Input, Output> | undefined;
}

const TALLY_WORDS = /^trace\b|(^|\.)(length|sum|count)$/g;

/** Each step of the names of its numbers, as a field. */
function namesIn({ input, output }: MeasuredExecution): object {
  const steps = Object.keys({ ...input, ...output }).flatMap((name) =>
    splitPath(name.replace(TALLY_WORDS, '')),
  );
  return Object.fromEntries(steps.map((step) => [step, true]));
}

function explain(parsed: Formula, pair: ExecutionPair): string {
  const side = (tree: Tree): string => {
    const value = parsed.valueOf(tree, pair);
    return Number.isNaN(value) ? '(a division by zero)' : String(tidy(value));
  };
  return [
    `Expected ${parsed.toString()}, but ${side(parsed.left)} ${parsed.comparison} ${side(parsed.right)} is false.`,
    ...parsed.reads.map((read) => `  ${featureText(read)} = ${tidy(featureIn(pair, read) ?? NaN)}`),
  ].join('\n');
}

/**
 * A relation's `expect`, as arithmetic on the numbers of two executions: `followUp.output.wait <= source.output.wait + 5`.
 * It says nothing of a case in which either got an error reply.
 */
export function formula<Input = never, Output = never>(
  text: string,
  options: FormulaOptions<Input, Output> = {},
): Expectation {
  checkOptionNames('formula', options, ['features']);
  checkFeatures(options.features);
  const parsed = parseFormula(text);
  const features = options.features as Features | undefined;
  const judge = (source: Execution, followUp: Execution): Finding => {
    if (isErrorReply(source.output) || isErrorReply(followUp.output)) return vacuous('a reply was an error');
    const measured = { source: measure(source, features), followUp: measure(followUp, features) };
    const missing = parsed.reads.find(
      (read) => featureIn(measured, read) === undefined && !isTally(read.name),
    );
    if (missing) {
      const names = Object.keys(measured[missing.side][missing.part]);
      return violated(`${featureText(missing)} is missing, or not a number. ${suggest(missing.name, names)}`);
    }
    const pair = withFeatures(measured, parsed.reads);
    if (!parsed.holds(pair)) return violated(explain(parsed, pair));
    // A misspelt sum would be 0 on both sides, and hold for ever.
    const isBlind = parsed.reads.every((read) => featureIn(measured, read) === undefined);
    return isBlind ? vacuous('the executions had none of the numbers that the formula reads') : HOLDS;
  };
  const readsMessages = parsed.reads.some(({ part, name }) => part === 'output' && isOfTrace(name));
  // Any other number that is missing breaks the formula.
  const paths = parsed.reads.flatMap(({ name }) => (isTally(name) ? name.replace(TALLY_WORDS, '') : []));
  const read = (execution: Execution): unknown =>
    isErrorReply(execution.output) ? undefined : namesIn(measure(execution, features));
  return Expectation.pairwise(text, judge, {
    readsMessages,
    fields: [{ option: 'the formula', paths, read }],
  });
}
