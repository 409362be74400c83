import fc, { type Arbitrary } from 'choreo-rehearsal/fast-check';

export type Matrix = number[][];

/** Whole numbers and quarters, with many zeros, on which pivoting turns. Their sums and products are exact. */
const entries = fc.oneof(
  fc.integer({ min: -9, max: 9 }),
  fc.integer({ min: -36, max: 36 }).map((quarters) => quarters / 4),
  fc.constant(0),
);
const sizes = fc.integer({ min: 1, max: 6 });

function vectors(length: number): Arbitrary<number[]> {
  return fc.array(entries, { minLength: length, maxLength: length });
}

function matrices(height: number, width: number): Arbitrary<Matrix> {
  return fc.array(vectors(width), { minLength: height, maxLength: height });
}

export function dot(one: readonly number[], other: readonly number[]): number {
  return one.reduce((total, value, index) => total + value * (other[index] ?? 0), 0);
}

/** Each entry is the product of a row of `left` with a row of `right`. */
function rowProducts(left: Matrix, right: Matrix): Matrix {
  return left.map((row) => right.map((other) => dot(row, other)));
}

/** Rows in any order, among which are those of a diagonally dominant matrix. So its columns are independent. */
function independentColumns(height: number, width: number): Arbitrary<Matrix> {
  const dominant = (row: number[], place: number): number[] =>
    row.map((value, column) =>
      column === place ? (value < 0 ? -1 : 1) * (1 + dot(row, row.map(Math.sign))) : value,
    );
  return matrices(height, width).chain((rows) =>
    fc.shuffledSubarray(rows.map(dominant), { minLength: height }),
  );
}

function positiveDefinite(order: number): Arbitrary<Matrix> {
  return matrices(order, order).map((root) =>
    rowProducts(root, root).map((row, place) => row.with(place, (row[place] ?? 0) + 1)),
  );
}

/** Of every rank; random entries alone would nearly always give the full one. */
const anyRank = fc
  .tuple(sizes, sizes, sizes)
  .chain(([height, width, inner]) => fc.tuple(matrices(height, inner), matrices(width, inner)))
  .map(([left, right]) => rowProducts(left, right));

function requests<Body>(
  bodies: (first: number, second: number, third: number) => Arbitrary<Body>,
): Arbitrary<{ body: Body }> {
  return fc.record({ body: fc.tuple(sizes, sizes, sizes).chain((chosen) => bodies(...chosen)) });
}

/** Operands for which each operation is defined. The contract cannot say that sizes must agree. */
export const INPUTS = {
  add: requests((height, width) => fc.record({ a: matrices(height, width), b: matrices(height, width) })),
  multiply: requests((height, inner, width) =>
    fc.record({ a: matrices(height, inner), b: matrices(inner, width) }),
  ),
  transpose: requests((height, width) => fc.record({ a: matrices(height, width) })),
  power: requests((order) => fc.record({ a: matrices(order, order), exponent: fc.nat(8) })),
  determinant: requests((order) => fc.record({ a: matrices(order, order) })),
  rank: requests(() => fc.record({ a: anyRank })),
  solveBySubstitution: requests((order) =>
    fc.record({ a: independentColumns(order, order), b: vectors(order) }),
  ),
  solveByCholesky: requests((order) => fc.record({ a: positiveDefinite(order), b: vectors(order) })),
  solveLeastSquares: requests((one, other) =>
    fc.record({
      a: independentColumns(Math.max(one, other), Math.min(one, other)),
      b: vectors(Math.max(one, other)),
    }),
  ),
};

type Body = { a: Matrix; b?: Matrix | number[] };

/** Well-formed requests, each spoilt in one way. Only those of at least two rows and columns can be. */
function spoilt<Given extends Body>(
  good: Arbitrary<{ body: Given }>,
  ...ways: ((body: Given) => Given)[]
): Arbitrary<{ body: Given }> {
  const isSendable = ({ a }: Given): boolean => a.length > 1 && (a[0]?.length ?? 0) > 1;
  return fc
    .tuple(
      good.filter(({ body }) => isSendable(body)),
      fc.constantFrom(...ways),
    )
    .map(([{ body }, spoil]) => ({ body: spoil(body) }));
}

function withA<Given extends Body>(change: (a: Matrix) => Matrix): (body: Given) => Given {
  return (body) => ({ ...body, a: change(body.a) });
}

const ragged = (a: Matrix): Matrix => a.map((row, place) => (place === a.length - 1 ? row.slice(1) : row));
const shorter = (a: Matrix): Matrix => a.slice(1);
const narrower = (a: Matrix): Matrix => a.map((row) => row.slice(1));
const dependent = (a: Matrix): Matrix => a.map((row) => row.with(-1, row[0] ?? 0));
const zero = (a: Matrix): Matrix => a.map((row) => row.map(() => 0));
const negated = (a: Matrix): Matrix => a.map((row) => row.map((value) => -value));
const lopsided = ([first = [], ...rest]: Matrix): Matrix => [
  first.with(-1, (first.at(-1) ?? 0) + 0.25),
  ...rest,
];
const shorterB = <Given extends Required<Body>>(body: Given): Given => ({ ...body, b: body.b.slice(1) });
const oneEquation = (body: { a: Matrix; b: number[] }): typeof body => ({
  a: body.a.slice(0, 1),
  b: body.b.slice(0, 1),
});

/** Operands that fit the contract, and for which the operation is not defined. */
export const REFUSED_INPUTS = {
  add: spoilt(INPUTS.add, withA(ragged), withA(shorter), withA(narrower), shorterB),
  multiply: spoilt(INPUTS.multiply, withA(ragged), withA(narrower), shorterB),
  transpose: spoilt(INPUTS.transpose, withA(ragged)),
  power: spoilt(INPUTS.power, withA(ragged), withA(shorter), withA(narrower)),
  determinant: spoilt(INPUTS.determinant, withA(ragged), withA(shorter), withA(narrower)),
  rank: spoilt(INPUTS.rank, withA(ragged)),
  solveBySubstitution: spoilt(
    INPUTS.solveBySubstitution,
    withA(narrower),
    withA(dependent),
    withA(zero),
    shorterB,
  ),
  solveByCholesky: spoilt(
    INPUTS.solveByCholesky,
    withA(narrower),
    withA(negated),
    withA(lopsided),
    withA(zero),
    shorterB,
  ),
  solveLeastSquares: spoilt(
    INPUTS.solveLeastSquares,
    withA(shorter),
    withA(dependent),
    withA(zero),
    shorterB,
    oneEquation,
  ),
};
