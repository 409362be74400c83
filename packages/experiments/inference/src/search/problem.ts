import type { ComparisonOperator } from '../formulas/comparison';
import { Formula } from '../formulas/formula';
import { Tree } from '../formulas/tree';
import { featureIn, type ExecutionPair, type Feature, type LabelledPair } from '../pairs/pair';

/** What to search for, and in which pairs. */
export class Problem {
  readonly correct: readonly ExecutionPair[];
  readonly incorrect: readonly ExecutionPair[];
  /** What a tree may read. The first is the source's own value of the output. */
  readonly features: readonly Feature[];
  readonly target: Feature;

  /** Every pair must have the fields of the first. */
  constructor(
    pairs: readonly LabelledPair[],
    output: string,
    readonly comparison: ComparisonOperator,
  ) {
    this.correct = pairs.filter(({ correct }) => correct);
    this.incorrect = pairs.filter(({ correct }) => !correct);
    this.target = { side: 'followUp', part: 'output', name: output };
    const within = (side: Feature['side'], part: Feature['part']): Feature[] =>
      Object.keys(pairs[0]?.[side][part] ?? {}).map((name) => ({ side, part, name }));
    const own: Feature = { ...this.target, side: 'source' };
    const others = [
      ...within('source', 'input'),
      ...within('followUp', 'input'),
      ...within('source', 'output'),
    ];
    this.features = informative([own, ...others], pairs);
  }

  formulaOf(bound: Tree): Formula {
    const { features, target, comparison } = this;
    return new Formula(Tree.feature(features.length), comparison, bound, [...features, target]);
  }
}

/** The first feature, and those that vary and repeat no earlier one. */
export function informative(features: readonly Feature[], pairs: readonly ExecutionPair[]): Feature[] {
  const varies = (feature: Feature): boolean =>
    pairs.some((pair) => featureIn(pair, feature) !== featureIn(pairs[0] as ExecutionPair, feature));
  const differ = (one: Feature, other: Feature): boolean =>
    pairs.some((pair) => featureIn(pair, one) !== featureIn(pair, other));
  const kept = features.slice(0, 1);
  for (const feature of features.slice(1)) {
    if (varies(feature) && kept.every((earlier) => differ(earlier, feature))) kept.push(feature);
  }
  return kept;
}
