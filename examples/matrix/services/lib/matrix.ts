export type Vector = readonly number[];
export type Matrix = readonly Vector[];

/** Below this share of the largest entry, a pivot is taken to be rounding error. */
const NEGLIGIBLE = 1e-10;

/** The operation is not defined for its operands. The message is one of the contract's reasons. */
export class Refusal extends Error {}

export function entry(a: Matrix, row: number, column: number): number {
  return a[row]?.[column] ?? NaN;
}

export function widthOf(a: Matrix): number {
  const width = a[0]?.length ?? 0;
  if (a.some((row) => row.length !== width)) throw new Refusal('ragged');
  return width;
}

export function orderOf(a: Matrix): number {
  if (widthOf(a) !== a.length) throw new Refusal('not-square');
  return a.length;
}

export function build(
  height: number,
  width: number,
  valueAt: (row: number, column: number) => number,
): number[][] {
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => valueAt(row, column)),
  );
}

/** The sum of the terms from `first` up to, but not including, `end`. */
export function sum(first: number, end: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = first; index < end; index++) total += term(index);
  return total;
}

export function noiseOf(a: Matrix): number {
  return NEGLIGIBLE * Math.max(...a.flat().map(Math.abs));
}
