import { Math, Number } from '../built-ins';
import { tidy, Tree } from '../formulas/tree';
import { SIZE_LIMIT, type Judge } from './judge';

const DIGITS = 3;

function withoutOffset(tree: Tree): Tree {
  const { kind, left, right } = tree;
  return left && right?.kind === 'constant' && (kind === '+' || kind === '-') ? left : tree;
}

function plus(shape: Tree, offset: number): Tree {
  if (!Number.isFinite(offset) || Math.abs(offset) < 1e-9) return shape;
  return Tree.of(offset > 0 ? '+' : '-', shape, Tree.constant(Math.abs(offset)));
}

/** To a few digits, and never towards the pair that set it. */
function rounded(value: number, direction: number): number {
  if (Math.abs(value) < 1e-9) return 0;
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value))) + 1 - DIGITS);
  return tidy(direction * Math.ceil(tidy((direction * value) / unit, 9)) * unit);
}

/** Adds to the tree's last term, if that is a constant. The sum is rounded up, or for direction -1 down. */
export function withOffset(tree: Tree, amount: number, direction: number): Tree {
  const shape = withoutOffset(tree);
  const old = shape === tree ? 0 : (tree.right?.value ?? 0) * (tree.kind === '-' ? -1 : 1);
  return plus(shape, rounded(old + amount, direction));
}

/**
 * The tree, plus the constant with which it just passes every correct pair, or else just rejects every incorrect one.
 * A better shape seldom comes with the right constant, and would be lost before steps of 0.1 had found it.
 */
export function fitOffset(tree: Tree, judge: Judge, to: 'correct' | 'incorrect'): Tree {
  const { comparison } = judge.problem;
  const shape = withoutOffset(tree);
  if (comparison === '!=' || shape.size + 2 > SIZE_LIMIT) return tree;
  if (comparison === '==') return plus(shape, tidy(judge.sampleOfGaps(shape)[0] ?? 0));
  const direction = comparison.startsWith('<') === (to === 'correct') ? 1 : -1;
  const gap = judge.widestGap(shape, to, direction);
  const mustClear = comparison.endsWith('=') !== (to === 'correct');
  return Number.isFinite(gap) ? withOffset(shape, gap + (mustClear ? direction * 1e-6 : 0), direction) : tree;
}
