import { SeededRandom } from '@rehearsal/support';
import type { Formula } from '../formulas/formula';
import { LEAST_CORRECT, LEAST_INCORRECT } from '../pairs/check-pairs';
import type { Feature } from '../pairs/pair';
import { byTransformation, type RecordedPair } from '../pairs/recording';
import { informative, Problem } from '../search/problem';
import { search, type SearchOptions } from '../search/search';
import { widen } from './widen';

const COMPARISONS = ['==', '<=', '>='] as const;
/** A hundred mutants make thousands of pairs, and a sample of them guides as well. */
const MOST_INCORRECT = 512;

export interface Candidate {
  readonly transformation: string;
  readonly formula: Formula;
}

export interface CandidateOptions extends Omit<SearchOptions, 'onProgress'> {
  /** Default: every output that varies. */
  readonly outputs?: readonly string[] | undefined;
  readonly note?: ((text: string) => void) | undefined;
}

interface Target {
  readonly transformation: string;
  readonly output: string;
  readonly pairs: readonly RecordedPair[];
}

function targetsIn(
  transformation: string,
  pairs: readonly RecordedPair[],
  options: CandidateOptions,
): Target[] {
  const correct = pairs.filter((pair) => pair.correct);
  if (correct.length < LEAST_CORRECT) return [];
  const varying = Object.keys(correct[0]?.followUp.output ?? {})
    .filter((name) => options.outputs?.includes(name) ?? true)
    .filter((name) => new Set(correct.map(({ followUp }) => followUp.output[name])).size > 1);
  const features = varying.map((name): Feature => ({ side: 'followUp', part: 'output', name }));
  return informative(features, pairs).flatMap(({ name: output }) => {
    const changed = pairs.filter((pair) => !pair.correct && pair.changed?.includes(output));
    const incorrect = new SeededRandom(options.seed ?? 1).shuffle(changed).slice(0, MOST_INCORRECT);
    return incorrect.length < LEAST_INCORRECT
      ? []
      : [{ transformation, output, pairs: [...correct, ...incorrect] }];
  });
}

/** Searches each transformation, output and comparison. `timeLimit` is for all of them together. */
export async function findCandidates(
  pairs: readonly RecordedPair[],
  options: CandidateOptions,
): Promise<{ candidates: Candidate[]; searches: number; evaluations: number }> {
  const { seed = 1, timeLimit, generations, populationSize, unguided, signal, note } = options;
  const targets = [...byTransformation(pairs)].flatMap(([name, group]) => targetsIn(name, group, options));
  const share = timeLimit === undefined ? undefined : timeLimit / (targets.length * COMPARISONS.length);
  const seeds = new SeededRandom(seed);
  const candidates: Candidate[] = [];
  let [searches, evaluations] = [0, 0];
  for (const [index, { transformation, output, pairs: chosen }] of targets.entries()) {
    if (signal?.aborted) break;
    note?.(`Searching ${index + 1} of ${targets.length}: ${output} under ${transformation}`);
    for (const comparison of COMPARISONS) {
      const problem = new Problem(chosen, output, comparison);
      const budget = { generations, populationSize, timeLimit: share };
      const outcome = await search(problem, { ...budget, seed: seeds.integer(0, 2 ** 31), unguided, signal });
      searches++;
      evaluations += outcome.evaluations;
      for (const { tree } of outcome.finalists)
        candidates.push({ transformation, formula: widen(problem.formulaOf(tree), problem.correct) });
    }
  }
  const distinct = new Map(candidates.map((one) => [`${one.transformation} ${one.formula.toString()}`, one]));
  return { candidates: [...distinct.values()], searches, evaluations };
}
