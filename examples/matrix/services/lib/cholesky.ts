import { entry, noiseOf, orderOf, Refusal, sum, type Matrix, type Vector } from './matrix';
import { transpose } from './operations';
import { substituteBack, substituteForward } from './substitution';

function isSymmetric(a: Matrix): boolean {
  return a.every((values, row) => values.every((value, column) => value === entry(a, column, row)));
}

/** The lower triangular matrix that gives `a` when it is multiplied by its own transpose. */
function decompose(a: Matrix): Matrix {
  const lower: number[][] = [];
  for (let row = 0; row < a.length; row++) {
    const values = Array<number>(a.length).fill(0);
    lower.push(values);
    for (let column = 0; column <= row; column++) {
      const rest =
        entry(a, row, column) -
        sum(0, column, (inner) => entry(lower, row, inner) * entry(lower, column, inner));
      if (column < row) values[column] = rest / entry(lower, column, column);
      else if (rest > noiseOf(a)) values[column] = Math.sqrt(rest);
      else throw new Refusal('not-positive-definite');
    }
  }
  return lower;
}

export function solveByCholesky(a: Matrix, b: Vector): Vector {
  if (orderOf(a) !== b.length) throw new Refusal('sizes-differ');
  if (!isSymmetric(a)) throw new Refusal('not-symmetric');
  const lower = decompose(a);
  return substituteBack(transpose(lower), substituteForward(lower, b));
}
