import { formatValue, getField, isPlainObject, plural, suggest, UsageError } from '@rehearsal/support';
import { featureIn, featureText, type ExecutionPair, type Feature, type LabelledPair } from './pair';

export const LEAST_CORRECT = 10;
export const LEAST_INCORRECT = 3;

const PLACES = (['source', 'followUp'] as const).flatMap((side) =>
  (['input', 'output'] as const).map((part) => ({ side, part })),
);

/** Makes the error for a problem with the pair at `index`. */
export type Blame = (problem: string, index: number) => Error;

export function shapeProblem(pair: unknown): string | undefined {
  const lacking = PLACES.find(({ side, part }) => !isPlainObject(getField(getField(pair, side), part)));
  return (
    lacking &&
    `it has no ${lacking.side}.${lacking.part}. A pair is { source: { input, output }, followUp: { input, output }, correct }.`
  );
}

export function numberProblem(pair: ExecutionPair, feature: Feature): string | undefined {
  const value = featureIn(pair, feature);
  if (Number.isFinite(value)) return undefined;
  return value === undefined
    ? `${featureText(feature)} is missing.`
    : `${featureText(feature)} must be a finite number, not ${formatValue(value, 80)}.`;
}

/** Every field that any of the pairs has. */
export function featuresOf(pairs: readonly ExecutionPair[]): Feature[] {
  return PLACES.flatMap(({ side, part }) => {
    const names = new Set<string>();
    for (const pair of pairs) for (const name in pair[side][part]) names.add(name);
    return [...names].map((name) => ({ side, part, name }));
  });
}

export function numbersKey(pair: ExecutionPair, features: readonly Feature[]): string {
  return features.map((feature) => featureIn(pair, feature)).join();
}

/** All must have the same fields, all numbers, and no two may have the same numbers and opposite labels. */
export function checkPairs(
  pairs: readonly LabelledPair[],
  blame: Blame,
  nameOf: (index: number) => string,
): void {
  for (const [index, pair] of pairs.entries()) {
    const problem = shapeProblem(pair);
    if (problem) throw blame(problem, index);
    if (typeof pair.correct !== 'boolean')
      throw blame(`"correct" must be true or false, not ${formatValue(pair.correct, 80)}.`, index);
  }
  const features = featuresOf(pairs);
  const seen = new Map<string, number>();
  for (const [index, pair] of pairs.entries()) {
    for (const feature of features) {
      const problem = numberProblem(pair, feature);
      if (problem) throw blame(problem, index);
    }
    const key = numbersKey(pair, features);
    const twin = seen.get(key) ?? index;
    seen.set(key, twin);
    if (pairs[twin]?.correct === pair.correct) continue;
    throw blame(
      `it has the same numbers as ${nameOf(twin)}, yet one is labelled correct and the other incorrect. ` +
        'Remove the contradictory label, or add a field that tells the two apart.',
      index,
    );
  }
}

export function checkEnough(pairs: readonly LabelledPair[]): void {
  const correct = pairs.filter((pair) => pair.correct).length;
  const incorrect = pairs.length - correct;
  if (incorrect === 0 && correct > 0) {
    throw new UsageError(
      'There are no incorrect pairs, so nothing tells a useful relation from one that always holds. ' +
        'Add pairs from a faulty version, with correct: false.',
    );
  }
  if (correct < LEAST_CORRECT || incorrect < LEAST_INCORRECT) {
    throw new UsageError(
      `Too few pairs: ${plural(correct, 'correct one')} and ${incorrect} incorrect. ` +
        `A search needs at least ${LEAST_CORRECT} and ${LEAST_INCORRECT}, and does well with hundreds of each.`,
    );
  }
}

export function checkOutput(output: string, pairs: readonly ExecutionPair[]): void {
  for (const side of ['followUp', 'source'] as const) {
    const names = Object.keys(pairs[0]?.[side].output ?? {});
    if (!names.includes(output))
      throw new UsageError(
        `The pairs have no field "${output}" in ${side}.output. ${suggest(output, names)}`,
      );
  }
}
