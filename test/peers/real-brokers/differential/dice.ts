import { createHash } from 'node:crypto';

/** Choices that follow from a seed alone. */
export class Dice {
  #rolls = 0;

  constructor(private readonly seed: number) {}

  below(limit: number): number {
    return createHash('sha256').update(`${this.seed} ${this.#rolls++}`).digest().readUInt32BE() % limit;
  }

  percent(chance: number): boolean {
    return this.below(100) < chance;
  }

  /** `undefined` if there is nothing to pick. */
  pick<const T>(choices: readonly T[]): T {
    return choices[this.below(choices.length || 1)]!;
  }

  weighted<T>(choices: readonly (readonly [weight: number, choice: T])[]): T {
    return this.pick(choices.flatMap(([weight, choice]) => Array<T>(weight).fill(choice)));
  }

  /** Each of the fields, with that chance. */
  some<T extends object>(chance: number, fields: T): Partial<T> {
    return Object.fromEntries(Object.entries(fields).filter(() => this.percent(chance))) as Partial<T>;
  }
}
