import { collectTerms } from '../formulas/collect-terms';
import { tidy, Tree } from '../formulas/tree';
import type { ExecutionPair } from '../pairs/pair';
import { fewestFalsePositives, type Individual } from './individual';
import type { Judge } from './judge';

const ROUNDED_TO = [1, 2, 3, 4, 6];

/** The tree with one branch cut back to a part of itself, a feature or a constant. */
function* prunings(tree: Tree, { problem }: Judge): Generator<Tree> {
  const formula = problem.formulaOf(tree);
  const features = problem.features.map((_, index) => Tree.feature(index));
  for (const [place, branch] of tree.branches().entries()) {
    if (branch.size === 1) continue;
    const typical = formula.valueOf(branch, problem.correct[0] as ExecutionPair);
    const constants = [0, 1, tidy(typical)].filter(Number.isFinite).map((value) => Tree.constant(value));
    for (const smaller of [...branch.branches().slice(1), ...features, ...constants])
      yield collectTerms(tree.with(place, smaller));
  }
}

function withRoundConstants(start: Individual, judge: Judge): Individual {
  let best = start;
  for (const [place, { kind, value }] of start.tree.branches().entries()) {
    if (kind !== 'constant') continue;
    const rounded = ROUNDED_TO.map((digits) => best.tree.with(place, Tree.constant(tidy(value, digits))));
    best =
      rounded.map((tree) => judge.assess(tree)).find((one) => fewestFalsePositives(one, best) <= 0) ?? best;
  }
  return best;
}

/** Takes out all that the pairs do not call for. The result is never worse on them. */
export function simplify(start: Individual, judge: Judge): Individual {
  let best = start;
  for (let before; before !== best;) {
    before = best;
    for (const tree of prunings(before.tree, judge)) {
      const pruned = judge.assess(tree);
      if (fewestFalsePositives(pruned, best) < 0) best = pruned;
    }
  }
  best = withRoundConstants(best, judge);
  const collected = judge.assess(collectTerms(best.tree));
  return fewestFalsePositives(collected, best) <= 0 ? withRoundConstants(collected, judge) : best;
}
