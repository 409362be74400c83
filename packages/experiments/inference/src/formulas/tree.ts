import { Math, Number } from '../built-ins';

export const BINARY = ['+', '-', '*', '/', 'min', 'max'] as const;
export type Binary = (typeof BINARY)[number];

/** An arithmetic expression. Trees never change, so offspring share branches with their parents. */
export class Tree {
  readonly size: number;
  /** Equal for equal trees. */
  readonly key: string;

  private constructor(
    readonly kind: Binary | 'abs' | 'feature' | 'constant',
    /** A constant's value, or a feature's number. */
    readonly value: number,
    readonly left: Tree | undefined,
    readonly right: Tree | undefined,
  ) {
    this.size = 1 + (left?.size ?? 0) + (right?.size ?? 0);
    this.key = left ? kind + left.key + (right?.key ?? '') : `${kind === 'feature' ? '$' : '#'}${value};`;
  }

  static constant(value: number): Tree {
    return new Tree('constant', value, undefined, undefined);
  }

  static feature(index: number): Tree {
    return new Tree('feature', index, undefined, undefined);
  }

  static abs(operand: Tree): Tree {
    return new Tree('abs', 0, operand, undefined);
  }

  static of(kind: Binary, left: Tree, right: Tree): Tree {
    return new Tree(kind, 0, left, right);
  }

  withOperands(left: Tree, right: Tree | undefined): Tree {
    return new Tree(this.kind, 0, left, right);
  }

  /** Places count from the root, each node before its operands. */
  at(place: number): Tree {
    const { left, right } = this;
    if (place === 0 || !left) return this;
    return right && place > left.size ? right.at(place - 1 - left.size) : left.at(place - 1);
  }

  with(place: number, branch: Tree): Tree {
    const { left, right } = this;
    if (place === 0 || !left) return branch;
    return right && place > left.size
      ? this.withOperands(left, right.with(place - 1 - left.size, branch))
      : this.withOperands(left.with(place - 1, branch), right);
  }

  /** Every node, by place. */
  branches(into: Tree[] = []): Tree[] {
    into.push(this);
    this.left?.branches(into);
    this.right?.branches(into);
    return into;
  }

  /** Not a number after a division by zero. */
  valueFor(feature: (index: number) => number): number {
    if (!this.left) return this.kind === 'feature' ? feature(this.value) : this.value;
    const left = this.left.valueFor(feature);
    if (!this.right) return Math.abs(left);
    return ARITHMETIC[this.kind as Binary](left, this.right.valueFor(feature));
  }
}

const ARITHMETIC: Record<Binary, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0 ? Number.NaN : left / right),
  min: Math.min,
  max: Math.max,
};

/** Without the noise of binary arithmetic, as in 0.30000000000000004. */
export function tidy(value: number, digits = 12): number {
  return Number(value.toPrecision(digits)) + 0;
}
