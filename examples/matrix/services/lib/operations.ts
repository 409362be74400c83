import { build, entry, noiseOf, orderOf, Refusal, sum, widthOf, type Matrix } from './matrix';

export function add(a: Matrix, b: Matrix): Matrix {
  if (widthOf(a) !== widthOf(b) || a.length !== b.length) throw new Refusal('sizes-differ');
  return build(a.length, widthOf(a), (row, column) => entry(a, row, column) + entry(b, row, column));
}

export function multiply(a: Matrix, b: Matrix): Matrix {
  if (widthOf(a) !== b.length) throw new Refusal('sizes-differ');
  return build(a.length, widthOf(b), (row, column) =>
    sum(0, b.length, (inner) => entry(a, row, inner) * entry(b, inner, column)),
  );
}

export function transpose(a: Matrix): Matrix {
  return build(widthOf(a), a.length, (row, column) => entry(a, column, row));
}

/** By repeated squaring. */
export function power(a: Matrix, exponent: number): Matrix {
  const order = orderOf(a);
  let result: Matrix = build(order, order, (row, column) => (row === column ? 1 : 0));
  let square = a;
  for (let left = exponent; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) result = multiply(result, square);
    square = multiply(square, square);
  }
  return result;
}

/** By expansion along the first row, which is exact for whole numbers. */
export function determinant(a: Matrix): number {
  const order = orderOf(a);
  if (order === 1) return entry(a, 0, 0);
  return sum(0, order, (column) => {
    const minor = a.slice(1).map((row) => row.filter((_, index) => index !== column));
    return (column % 2 === 0 ? 1 : -1) * entry(a, 0, column) * determinant(minor);
  });
}

/** By Gaussian elimination. */
export function rank(a: Matrix): number {
  const width = widthOf(a);
  const noise = noiseOf(a);
  let rows = a;
  for (let column = 0; column < width && rows.length > 0; column++) {
    const sizes = rows.map((_, row) => Math.abs(entry(rows, row, column)));
    const largest = Math.max(...sizes);
    if (largest <= noise) continue;
    const pivot = sizes.indexOf(largest);
    const eliminated = build(rows.length, width, (row, other) => {
      const factor = entry(rows, row, column) / entry(rows, pivot, column);
      return entry(rows, row, other) - factor * entry(rows, pivot, other);
    });
    rows = eliminated.filter((_, row) => row !== pivot);
  }
  return a.length - rows.length;
}
