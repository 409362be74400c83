import { featureIn, featureText, type ExecutionPair, type Feature } from '../pairs/pair';
import { compare, type ComparisonOperator } from './comparison';
import type { Tree } from './tree';

const PRECEDENCE: Partial<Record<Tree['kind'], number>> = { '+': 1, '-': 1, '*': 2, '/': 2 };

/** Two expressions over a pair's numbers, and how they compare. */
export class Formula {
  constructor(
    readonly left: Tree,
    readonly comparison: ComparisonOperator,
    readonly right: Tree,
    /** What the trees' feature numbers stand for. */
    private readonly features: readonly Feature[],
  ) {}

  /** The features that it reads, each once. */
  get reads(): Feature[] {
    const leaves = [...this.left.branches(), ...this.right.branches()].filter(
      ({ kind }) => kind === 'feature',
    );
    return [...new Set(leaves.map(({ value }) => this.features[value] as Feature))];
  }

  valueOf(tree: Tree, pair: ExecutionPair): number {
    return tree.valueFor((index) => featureIn(pair, this.features[index] as Feature) ?? NaN);
  }

  holds(pair: ExecutionPair): boolean {
    return compare(this.valueOf(this.left, pair), this.comparison, this.valueOf(this.right, pair));
  }

  withRight(right: Tree): Formula {
    return new Formula(this.left, this.comparison, right, this.features);
  }

  toString(): string {
    return `${this.#write(this.left)} ${this.comparison} ${this.#write(this.right)}`;
  }

  #write({ kind, value, left, right }: Tree, least = 0): string {
    if (!left) return kind === 'feature' ? featureText(this.features[value] as Feature) : String(value);
    if (!right) return `abs(${this.#write(left)})`;
    const precedence = PRECEDENCE[kind];
    if (precedence === undefined) return `${kind}(${this.#write(left)}, ${this.#write(right)})`;
    const text = `${this.#write(left, precedence)} ${kind} ${this.#write(right, precedence + 1)}`;
    return precedence < least ? `(${text})` : text;
  }
}
