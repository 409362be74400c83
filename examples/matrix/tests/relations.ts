import {
  equality,
  proportional,
  scale,
  swap,
  type AttachedRelation,
  type Execution,
  type Random,
} from 'choreo-rehearsal';
import { dot, type Matrix } from './inputs';

type Single = { body: { a: Matrix } };
type Pair = { body: { a: Matrix; b: Matrix } };
type Power = { body: { a: Matrix; exponent: number } };
type System = { body: { a: Matrix; b: number[] } };
type Call<Request, Result> = Execution<Request, { result: Result }>;

const ROUNDING = 1e-7;
const same = equality({ tolerance: ROUNDING });

const flip = (a: Matrix): Matrix => (a[0] ?? []).map((_, column) => a.map((row) => row[column] ?? 0));
const times = (factor: number, row: number[]): number[] => row.map((value) => factor * value);
const identity = (order: number): Matrix =>
  Array.from({ length: order }, (_, row) => Array<number>(order).fill(0).with(row, 1));

function isNear(one: Matrix, other: Matrix): boolean {
  const allowed = ROUNDING * Math.max(1, ...one.flat().map(Math.abs));
  const isNearRow = (row: number[], partner: number[] = []): boolean =>
    row.length === partner.length &&
    row.every((value, column) => Math.abs(value - (partner[column] ?? 0)) <= allowed);
  return one.length === other.length && one.every((row, place) => isNearRow(row, other[place]));
}

function shuffleEquations({ body: { a, b } }: System, _source: unknown, random: Random): System {
  const order = random.shuffle([...a.keys()]);
  return { body: { a: order.map((row) => a[row] ?? []), b: order.map((row) => b[row] ?? 0) } };
}

function multipliesBack(operation: string): AttachedRelation<System, never> {
  return {
    name: `${operation}: the matrix times the solution is the right side`,
    operation,
    followUpOperation: 'multiply',
    followUp: ({ body: { a } }, source: Call<System, number[]>) => ({
      body: { a, b: flip([source.output.result]) },
    }),
    expect: (source: Call<System, number[]>, product: Call<System, Matrix>) =>
      isNear(flip([source.input.body.b]), product.output.result),
  };
}

export const RELATIONS: AttachedRelation[] = [
  {
    name: 'add: the order of the terms is nothing',
    operation: 'add',
    followUp: swap('body.a', 'body.b'),
    expect: same,
  },
  {
    name: 'add: adding the negative undoes it',
    operation: 'add',
    followUp: ({ body: { b } }: Pair, sum: Call<Pair, Matrix>) => ({
      body: { a: sum.output.result, b: b.map((row) => times(-1, row)) },
    }),
    expect: (sum: Call<Pair, Matrix>, undone: Call<Pair, Matrix>) =>
      isNear(sum.input.body.a, undone.output.result),
  },
  {
    name: 'multiply: the transposes, in the other order, give the transpose',
    operation: 'multiply',
    followUp: ({ body: { a, b } }: Pair) => ({ body: { a: flip(b), b: flip(a) } }),
    expect: equality({ at: 'result', map: flip }),
  },
  {
    name: 'multiply: a product times the identity is the product',
    operation: 'multiply',
    followUp: ({ body: { b } }: Pair, product: Call<Pair, Matrix>) => ({
      body: { a: product.output.result, b: identity(flip(b).length) },
    }),
    expect: same,
  },
  {
    name: 'transpose: twice gives the matrix back',
    operation: 'transpose',
    followUp: (_: Single, once: Call<Single, Matrix>) => ({ body: { a: once.output.result } }),
    expect: (once: Call<Single, Matrix>, twice: Call<Single, Matrix>) =>
      isNear(once.input.body.a, twice.output.result),
  },
  {
    name: 'power: an exponent that is one higher is one more factor',
    operation: 'power',
    given: ({ body }: Power) => body.exponent < 8,
    followUp: ({ body: { a, exponent } }: Power) => ({ body: { a, exponent: exponent + 1 } }),
    expect: ({ input, output }: Call<Power, Matrix>, higher: Call<Power, Matrix>) =>
      isNear(
        output.result.map((row) => flip(input.body.a).map((column) => dot(row, column))),
        higher.output.result,
      ),
  },
  {
    name: 'power: the square is the product with itself',
    operation: 'power',
    followUpOperation: 'multiply',
    given: ({ body }: Power) => body.exponent === 2,
    followUp: ({ body: { a } }: Power) => ({ body: { a, b: a } }),
    expect: same,
  },
  {
    name: 'determinant: exchanging two rows changes the sign',
    operation: 'determinant',
    followUp: swap('body.a[0]', 'body.a[1]'),
    expect: proportional(-1, { at: 'result' }),
  },
  {
    name: 'rank: a multiple of a row adds nothing',
    operation: 'rank',
    given: ({ body: { a } }: Single) => a.length < 6,
    followUp: ({ body: { a } }: Single, _: unknown, random: Random) => ({
      body: { a: [...a, times(3, random.pick(a))] },
    }),
    expect: same,
  },
  {
    name: 'rank: a new row with a column of its own adds one',
    operation: 'rank',
    given: ({ body: { a } }: Single) => a.length < 6 && flip(a).length < 6,
    followUp: ({ body: { a } }: Single) => ({
      body: { a: [...a.map((row) => [...row, 0]), identity(flip(a).length + 1).at(-1)] },
    }),
    expect: equality({ at: 'result', map: (rank: number) => rank + 1 }),
  },
  multipliesBack('solveBySubstitution'),
  {
    name: 'solveBySubstitution: the order of the equations is nothing',
    operation: 'solveBySubstitution',
    followUp: shuffleEquations,
    expect: same,
  },
  multipliesBack('solveByCholesky'),
  {
    name: 'solveByCholesky: the unit of measure is nothing',
    operation: 'solveByCholesky',
    followUp: scale(['body.a', 'body.b'], 1e-12),
    expect: same,
  },
  {
    name: 'solveLeastSquares: the order of the equations is nothing',
    operation: 'solveLeastSquares',
    followUp: shuffleEquations,
    expect: same,
  },
  {
    name: 'solveLeastSquares: adding the last column to the right side adds one to the last unknown',
    operation: 'solveLeastSquares',
    followUp: ({ body: { a, b } }: System) => ({
      body: { a, b: b.map((value, row) => value + (a[row]?.at(-1) ?? 0)) },
    }),
    expect: equality({
      at: 'result',
      map: (x: number[]) => x.with(-1, (x.at(-1) ?? 0) + 1),
      tolerance: ROUNDING,
    }),
  },
];
