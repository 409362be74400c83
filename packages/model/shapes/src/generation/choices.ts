import { SeededRandom } from '@rehearsal/support';

/** Settles the decision called `key`, from 0 to `most`. `draw` is how chance would settle it. */
export type Decide = (key: string, most: number, draw: (random: SeededRandom) => number) => number;

/**
 * The decisions that make up one generated value. 0 is always the simplest answer, and each decision is named after its
 * place in the value, so lowering one and generating again gives a simpler value that is still valid.
 */
export class Choices {
  readonly #decide: Decide;
  readonly #key: string;
  #made = 0;

  constructor(decide: Decide, key = '') {
    this.#decide = decide;
    this.#key = key;
  }

  static fromSeed(seed: number): Choices {
    const random = new SeededRandom(seed);
    return new Choices((_key, _most, draw) => draw(random));
  }

  /** The decisions of one part of the value, which do not disturb those of its neighbours. */
  at(step: string | number): Choices {
    return new Choices(this.#decide, `${this.#key}/${step}`);
  }

  decide(most: number, draw: (random: SeededRandom) => number): number {
    return most <= 0 ? 0 : this.#decide(`${this.#key}#${this.#made++}`, most, draw);
  }

  integer(least: number, most: number): number {
    return least + this.decide(most - least, (random) => random.integer(0, most - least));
  }

  chance(probability: number): boolean {
    return this.decide(1, (random) => Number(random.chance(probability))) === 1;
  }

  /** One of `options`, which must not be empty; the first is the simplest. */
  pick<Option>(options: readonly Option[]): Option {
    return options[this.integer(0, options.length - 1)] as Option;
  }
}
