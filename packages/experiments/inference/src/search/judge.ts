import { Int32Array, Math, Number } from '../built-ins';
import { boundsFor } from '../formulas/comparison';
import type { Tree } from '../formulas/tree';
import { featureIn, type ExecutionPair } from '../pairs/pair';
import { BLOCK, ColumnProgram, type Columns } from './column-program';
import type { Individual } from './individual';
import type { Problem } from './problem';

export const SIZE_LIMIT = 32;
const MOST_REMEMBERED = 20_000;

interface Block {
  readonly columns: Columns;
  readonly outputs: Float64Array;
  /** For each pair, the bounds between which the comparison holds. */
  readonly least: Float64Array;
  readonly most: Float64Array;
  readonly rows: number;
  readonly isCorrect: boolean;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Without a branch, since the processor could not predict it. */
function bitsWithin(values: Float64Array, least: Float64Array, most: Float64Array, start: number): number {
  let word = 0;
  for (let row = start + 31; row >= start; row--) {
    const value = values[row] as number;
    word = (word << 1) | (+(value >= (least[row] as number)) & +(value <= (most[row] as number)));
  }
  return word;
}

const LOWEST = new Float64Array(BLOCK).fill(-Number.MAX_VALUE);
const HIGHEST = new Float64Array(BLOCK).fill(Number.MAX_VALUE);

/** Tries trees on all the pairs of a problem. */
export class Judge {
  /** In `mistakes`, the words before this one are for the correct pairs, and the rest for the incorrect ones. */
  readonly firstIncorrectWord: number;
  readonly #words: number;
  readonly #blocks: Block[];
  readonly #working = Array.from({ length: SIZE_LIMIT }, () => new Float64Array(BLOCK));
  readonly #known = new Map<string, Individual>();

  constructor(readonly problem: Problem) {
    this.#blocks = [...this.#blocksOf(problem.correct, true), ...this.#blocksOf(problem.incorrect, false)];
    this.firstIncorrectWord = Math.ceil(problem.correct.length / 32);
    this.#words = this.firstIncorrectWord + Math.ceil(problem.incorrect.length / 32);
  }

  /** The tree must be within `SIZE_LIMIT`. */
  assess(tree: Tree): Individual {
    const known = this.#known.get(tree.key);
    if (known) return known;
    if (this.#known.size >= MOST_REMEMBERED) this.#known.clear();
    const individual = this.#evaluate(tree);
    this.#known.set(tree.key, individual);
    return individual;
  }

  /** Of the output less the tree's value, over the pairs with one label: the greatest, or for direction -1 the least. */
  widestGap(tree: Tree, label: 'correct' | 'incorrect', direction: number): number {
    const program = this.#compile(tree);
    let widest = -Infinity;
    for (const { columns, outputs, rows, isCorrect } of this.#blocks) {
      if (isCorrect !== (label === 'correct')) continue;
      const bounds = program.run(columns);
      for (let row = 0; row < rows; row++) {
        const gap = direction * ((outputs[row] as number) - (bounds[row] as number));
        if (gap > widest) widest = gap;
      }
    }
    return direction * widest;
  }

  /** The tree's values on the first correct pairs. */
  sample(tree: Tree): Float64Array {
    const { columns, rows } = this.#blocks[0] as Block;
    return this.#compile(tree).run(columns).slice(0, rows);
  }

  /** On the same pairs, the output less the tree's value. */
  sampleOfGaps(tree: Tree): Float64Array {
    const { outputs } = this.#blocks[0] as Block;
    const gaps = this.sample(tree);
    for (let row = 0; row < gaps.length; row++) gaps[row] = (outputs[row] as number) - (gaps[row] as number);
    return gaps;
  }

  #compile(tree: Tree): ColumnProgram {
    return new ColumnProgram(tree, this.problem.features.length, this.#blocks[0]?.columns ?? []);
  }

  #evaluate(tree: Tree): Individual {
    const { comparison } = this.problem;
    const program = this.#compile(tree);
    const mistakes = new Int32Array(this.#words);
    let [falsePositives, falseNegatives, word] = [0, 0, 0];
    for (const { columns, least, most, rows, isCorrect } of this.#blocks) {
      const bounds = program.run(columns);
      for (let start = 0; start < rows; start += 32) {
        let holds = bitsWithin(bounds, least, most, start);
        if (comparison === '!=') holds = ~holds & bitsWithin(bounds, LOWEST, HIGHEST, start);
        const wrong = (isCorrect ? ~holds : holds) & (-1 >>> Math.max(0, start + 32 - rows));
        mistakes[word++] = wrong;
        if (isCorrect) falsePositives += countBits(wrong);
        else falseNegatives += countBits(wrong);
      }
    }
    return { tree, falsePositives, falseNegatives, mistakes };
  }

  *#blocksOf(pairs: readonly ExecutionPair[], isCorrect: boolean): Generator<Block> {
    const { features, target, comparison } = this.problem;
    for (let start = 0; start < pairs.length; start += BLOCK) {
      const some = pairs.slice(start, start + BLOCK);
      const column = (read: (pair: ExecutionPair) => number | undefined): Float64Array => {
        const values = new Float64Array(BLOCK);
        values.set(some.map((pair) => read(pair) ?? Number.NaN));
        return values;
      };
      const bounds = (pair: ExecutionPair): number[] =>
        boundsFor(featureIn(pair, target) ?? Number.NaN, comparison);
      yield {
        columns: [...features.map((feature) => column((pair) => featureIn(pair, feature))), ...this.#working],
        outputs: column((pair) => featureIn(pair, target)),
        least: column((pair) => bounds(pair)[0]),
        most: column((pair) => bounds(pair)[1]),
        rows: some.length,
        isCorrect,
      };
    }
  }
}
