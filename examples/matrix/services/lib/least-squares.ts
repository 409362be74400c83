import { build, entry, noiseOf, Refusal, sum, widthOf, type Matrix, type Vector } from './matrix';
import { substituteBack } from './substitution';

/** The Householder reflection that clears the column `step` below the diagonal. */
function reflect(rows: Matrix, step: number, noise: number): Matrix {
  const norm = Math.sqrt(sum(step, rows.length, (row) => entry(rows, row, step) ** 2));
  if (norm <= noise) throw new Refusal('singular');
  // The sign that adds to the diagonal entry, so that nothing cancels.
  const shift = entry(rows, step, step) < 0 ? -norm : norm;
  const normal = (row: number): number => entry(rows, row, step) + (row === step ? shift : 0);
  const squaredLength = sum(step, rows.length, (row) => normal(row) * normal(row));
  return build(rows.length, widthOf(rows), (row, column) => {
    if (row < step) return entry(rows, row, column);
    const along = sum(step, rows.length, (inner) => normal(inner) * entry(rows, inner, column));
    return entry(rows, row, column) - (2 * along * normal(row)) / squaredLength;
  });
}

/** By QR decomposition of `a`, with `b` carried along as one more column. */
export function solveLeastSquares(a: Matrix, b: Vector): Vector {
  const width = widthOf(a);
  if (b.length !== a.length) throw new Refusal('sizes-differ');
  if (a.length < width) throw new Refusal('underdetermined');
  let rows: Matrix = a.map((values, row) => [...values, b[row] ?? NaN]);
  for (let step = 0; step < width; step++) rows = reflect(rows, step, noiseOf(a));
  const right = rows.slice(0, width).map((_, row) => entry(rows, row, width));
  return substituteBack(rows, right);
}
