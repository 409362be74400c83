import { build, entry, noiseOf, orderOf, Refusal, sum, type Matrix, type Vector } from './matrix';

/** Solves a lower triangular system. */
export function substituteForward(lower: Matrix, b: Vector): Vector {
  const x: number[] = [];
  for (let row = 0; row < b.length; row++) {
    const known = sum(0, row, (column) => entry(lower, row, column) * (x[column] ?? NaN));
    x[row] = ((b[row] ?? NaN) - known) / entry(lower, row, row);
  }
  return x;
}

/** Solves an upper triangular system. */
export function substituteBack(upper: Matrix, b: Vector): Vector {
  const x: number[] = [];
  for (let row = b.length - 1; row >= 0; row--) {
    const known = sum(row + 1, b.length, (column) => entry(upper, row, column) * (x[column] ?? NaN));
    x[row] = ((b[row] ?? NaN) - known) / entry(upper, row, row);
  }
  return x;
}

function pivotRow(rows: Matrix, step: number): number {
  let best = step;
  for (let row = step + 1; row < rows.length; row++) {
    if (Math.abs(entry(rows, row, step)) > Math.abs(entry(rows, best, step))) best = row;
  }
  return best;
}

function exchange<Item>(items: readonly Item[], one: number, other: number): Item[] {
  return items.with(one, items[other] as Item).with(other, items[one] as Item);
}

/** LU decomposition with partial pivoting. Both factors share one matrix; the lower one's diagonal is all ones. */
export function solveBySubstitution(a: Matrix, b: Vector): Vector {
  const order = orderOf(a);
  if (b.length !== order) throw new Refusal('sizes-differ');
  let factors = a;
  let right = b;
  for (let step = 0; step < order; step++) {
    const pivot = pivotRow(factors, step);
    if (Math.abs(entry(factors, pivot, step)) <= noiseOf(a)) throw new Refusal('singular');
    const rows = exchange(factors, step, pivot);
    right = exchange(right, step, pivot);
    factors = build(order, order, (row, column) => {
      if (row <= step || column < step) return entry(rows, row, column);
      const factor = entry(rows, row, step) / entry(rows, step, step);
      return column === step ? factor : entry(rows, row, column) - factor * entry(rows, step, column);
    });
  }
  const lower = build(order, order, (row, column) => (row === column ? 1 : entry(factors, row, column)));
  return substituteBack(factors, substituteForward(lower, right));
}
