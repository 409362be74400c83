import type { Individual } from './individual';
import type { Problem } from './problem';

/** About what it takes to name one node among the operators and the features. */
const BITS_PER_NODE = 3;
const SPARE_BITS = 6;

/**
 * Among enough trees, one fits a few pairs by luck. This one must be less likely to reject only incorrect pairs, were
 * the labels dealt at random, than a tree of its size is to be guessed.
 */
export function isBeyondChance(
  { tree, falseNegatives }: Individual,
  { correct, incorrect }: Problem,
): boolean {
  let bits = 0;
  for (let left = incorrect.length; left > falseNegatives; left--)
    bits += Math.log2(1 + correct.length / left);
  return bits >= SPARE_BITS + BITS_PER_NODE * tree.size;
}
