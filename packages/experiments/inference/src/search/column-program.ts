import { Math, Number } from '../built-ins';
import type { Tree } from '../formulas/tree';

/** Pairs to a block: few enough that a tree's working columns stay in the processor's first cache. */
export const BLOCK = 256;

/** A block's feature columns, and after them the working ones. */
export type Columns = readonly Float64Array[];

type Kernel = (into: Float64Array, left: Float64Array, right: Float64Array) => void;

/** By arithmetic, which is several times quicker than a branch that the processor cannot predict. */
const choose = (isFirst: boolean, one: number, other: number): number =>
  +isFirst * one + (1 - +isFirst) * other;

// A loop apiece, so that each is compiled with its arithmetic inline.
const KERNELS: Partial<Record<Tree['kind'], Kernel>> = {
  '+'(into, left, right) {
    for (let row = 0; row < BLOCK; row++) into[row] = (left[row] as number) + (right[row] as number);
  },
  '-'(into, left, right) {
    for (let row = 0; row < BLOCK; row++) into[row] = (left[row] as number) - (right[row] as number);
  },
  '*'(into, left, right) {
    for (let row = 0; row < BLOCK; row++) into[row] = (left[row] as number) * (right[row] as number);
  },
  '/'(into, left, right) {
    for (let row = 0; row < BLOCK; row++) {
      const divisor = right[row] as number;
      into[row] = divisor === 0 ? Number.NaN : (left[row] as number) / divisor;
    }
  },
  min(into, left, right) {
    for (let row = 0; row < BLOCK; row++) {
      const one = left[row] as number;
      const other = right[row] as number;
      into[row] = choose(one < other, one, other);
    }
  },
  max(into, left, right) {
    for (let row = 0; row < BLOCK; row++) {
      const one = left[row] as number;
      const other = right[row] as number;
      into[row] = choose(one > other, one, other);
    }
  },
  abs(into, left) {
    for (let row = 0; row < BLOCK; row++) into[row] = Math.abs(left[row] as number);
  },
};

interface Step {
  readonly kernel: Kernel;
  readonly into: number;
  readonly left: number;
  readonly right: number;
}

/** A tree compiled to steps over whole columns. It needs as many working columns as the tree has nodes. */
export class ColumnProgram {
  readonly #steps: Step[] = [];
  readonly #result: number;
  #free: number;

  /** Fills the constants into `columns`, whose working columns all blocks must share. */
  constructor(tree: Tree, features: number, columns: Columns) {
    this.#free = features;
    this.#result = this.#compile(tree, columns);
  }

  run(columns: Columns): Float64Array {
    for (const { kernel, into, left, right } of this.#steps)
      kernel(columns[into] as Float64Array, columns[left] as Float64Array, columns[right] as Float64Array);
    return columns[this.#result] as Float64Array;
  }

  #compile(tree: Tree, columns: Columns): number {
    if (tree.kind === 'feature') return tree.value;
    if (!tree.left) {
      columns[this.#free]?.fill(tree.value);
      return this.#free++;
    }
    const left = this.#compile(tree.left, columns);
    const right = tree.right ? this.#compile(tree.right, columns) : left;
    // An operand that was itself worked out is needed no longer, so its column is used again.
    const into = tree.left.left ? left : tree.right?.left ? right : this.#free++;
    this.#steps.push({ kernel: KERNELS[tree.kind] as Kernel, into, left, right });
    return into;
  }
}
