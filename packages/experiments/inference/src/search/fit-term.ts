import { Math, Number } from '../built-ins';
import { collectTerms } from '../formulas/collect-terms';
import { tidy, Tree } from '../formulas/tree';
import type { Judge } from './judge';

/** By least squares. */
function slope(across: Float64Array, up: Float64Array): number {
  const mean = across.reduce((sum, value) => sum + value, 0) / across.length;
  let [covariance, variance] = [0, 0];
  for (let row = 0; row < across.length; row++) {
    const deviation = (across[row] as number) - mean;
    covariance += deviation * (up[row] as number);
    variance += deviation * deviation;
  }
  return variance > 1e-12 ? covariance / variance : Number.NaN;
}

/** The tree, plus the multiple of `term` that best explains what the tree leaves unexplained in correct pairs. */
export function fitTerm(tree: Tree, term: Tree, judge: Judge, digits: number): Tree {
  const factor = slope(judge.sample(term), judge.sampleOfGaps(tree));
  if (!Number.isFinite(factor) || Math.abs(factor) < 1e-6) return tree;
  return collectTerms(Tree.of('+', tree, Tree.of('*', Tree.constant(tidy(factor, digits)), term)));
}
