import type { Formula } from '../formulas/formula';
import type { ExecutionPair } from '../pairs/pair';
import { withOffset } from '../search/fit-offset';

/** The closest pairs, whose spread tells how much closer an unseen one may come. */
const TAIL = { least: 5, share: 0.03 };
const SAFETY = 2;

/**
 * The search pulls a bound tight against the closest correct pair, so the next input may well cross it. This gives
 * it room. An exact law, which half the pairs meet with the same to spare, is pulled right up to them.
 */
export function widen(formula: Formula, correct: readonly ExecutionPair[]): Formula {
  const { left, right, comparison } = formula;
  if (comparison === '==' || comparison === '!=') return formula;
  const direction = comparison.startsWith('<') ? 1 : -1;
  const spare = correct
    .map((pair) => direction * (formula.valueOf(right, pair) - formula.valueOf(left, pair)))
    .sort((one, other) => one - other);
  const tail = Math.max(TAIL.least, Math.floor(TAIL.share * spare.length));
  const [closest = 0] = spare;
  const lacking = SAFETY * ((spare[tail] ?? closest) - closest) - closest;
  const isLaw = (spare[spare.length >> 1] ?? closest) - closest < 1e-9;
  return lacking > 1e-6 || (isLaw && closest > 1e-6)
    ? formula.withRight(withOffset(right, direction * lacking, direction))
    : formula;
}
