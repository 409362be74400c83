import type { Tree } from '../formulas/tree';

export interface Individual {
  readonly tree: Tree;
  /** How many correct pairs it fails. */
  readonly falsePositives: number;
  /** How many incorrect pairs it passes. */
  readonly falseNegatives: number;
  /** A bit for each pair that it gets wrong. */
  readonly mistakes: Int32Array;
}

/** Negative where the first is the better. */
export type Ranking = (one: Individual, other: Individual) => number;

export const fewestFalsePositives: Ranking = (one, other) =>
  one.falsePositives - other.falsePositives ||
  one.falseNegatives - other.falseNegatives ||
  one.tree.size - other.tree.size;

export const fewestFalseNegatives: Ranking = (one, other) =>
  one.falseNegatives - other.falseNegatives ||
  one.falsePositives - other.falsePositives ||
  one.tree.size - other.tree.size;
