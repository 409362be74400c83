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

  #evaluate(tree: Tree): Individual {
    const { features, comparison } = this.problem;
    const program = new ColumnProgram(tree, features.length, this.#blocks[0]?.columns ?? []);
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
        values.set(some.map((pair) => read(pair) ?? NaN));
        return values;
      };
      const bounds = (pair: ExecutionPair): number[] => boundsFor(featureIn(pair, target) ?? NaN, comparison);
      yield {
        columns: [...features.map((feature) => column((pair) => featureIn(pair, feature))), ...this.#working],
        least: column((pair) => bounds(pair)[0]),
        most: column((pair) => bounds(pair)[1]),
        rows: some.length,
        isCorrect,
      };
    }
  }
}
