import { Math, Number } from '../built-ins';
import { tidy, Tree } from './tree';

/** A constant, plus multiples of trees that are not sums themselves. */
interface Sum {
  constant: number;
  /** Whether `3 * (a - b)` is two terms. */
  readonly opensBrackets: boolean;
  readonly terms: Map<string, { readonly tree: Tree; factor: number }>;
}

function addTo(sum: Sum, tree: Tree, factor: number): void {
  const { kind, left, right } = tree;
  if (kind === 'constant') sum.constant += factor * tree.value;
  else if (left && right && (kind === '+' || kind === '-') && (sum.opensBrackets || Math.abs(factor) === 1)) {
    addTo(sum, left, factor);
    addTo(sum, right, kind === '+' ? factor : -factor);
  } else if (kind === '*' && left?.kind === 'constant' && right) addTo(sum, right, factor * left.value);
  else if (kind === '*' && right?.kind === 'constant' && left) addTo(sum, left, factor * right.value);
  else if (kind === '/' && right?.kind === 'constant' && left) addTo(sum, left, factor / right.value);
  else sum.terms.set(tree.key, { tree, factor: factor + (sum.terms.get(tree.key)?.factor ?? 0) });
}

function multiple(tree: Tree, factor: number): Tree {
  if (tree.kind === 'constant') return Tree.constant(factor);
  if (factor === 1) return tree;
  const divisor = tidy(1 / factor, 10);
  return Number.isInteger(divisor) && divisor > 1
    ? Tree.of('/', tree, Tree.constant(divisor))
    : Tree.of('*', Tree.constant(factor), tree);
}

function toTree({ constant, terms }: Sum): Tree {
  const all = [...terms.values(), { tree: Tree.constant(1), factor: constant }]
    .map(({ tree, factor }) => ({ tree, factor: tidy(factor) }))
    .filter(({ factor }) => factor !== 0);
  const first = all.find(({ factor }) => factor > 0) ?? all[0];
  if (first === undefined) return Tree.constant(0);
  return all
    .filter((term) => term !== first)
    .reduce(
      (sum, { tree, factor }) => Tree.of(factor > 0 ? '+' : '-', sum, multiple(tree, Math.abs(factor))),
      multiple(first.tree, first.factor),
    );
}

/** Folds constants and gathers like terms: `1 + x + (x - 3)` becomes `2 * x - 2`. The tree never grows. */
export function collectTerms(tree: Tree): Tree {
  if (!tree.left) return tree;
  const inner = tree.withOperands(collectTerms(tree.left), tree.right && collectTerms(tree.right));
  const isFixed = inner.branches().every(({ kind }) => kind !== 'feature');
  return [false, true].reduce((best, opensBrackets) => {
    const sum: Sum = { constant: 0, opensBrackets, terms: new Map() };
    addTo(sum, isFixed ? Tree.constant(inner.valueFor(() => Number.NaN)) : inner, 1);
    const collected = toTree(sum);
    const isSound = collected.branches().every(({ value }) => Number.isFinite(value));
    return isSound && collected.size <= best.size ? collected : best;
  }, inner);
}
