// Taken once, since looking up a global is slow inside jest's sandbox.
const { floor, imul } = Math;

/** A repeatable source of random choices (the mulberry32 generator). */
export class SeededRandom {
  #state: number;

  constructor(seed: number) {
    // Scrambled, so that neighbouring seeds do not give neighbouring streams.
    this.#state = imul(seed ^ (seed / 2 ** 32) ^ 0x9e3779b9, 0x85ebca6b);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  /** From `least` to `most`, both included. */
  integer(least: number, most: number): number {
    return least + floor(this.next() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** One of `choices`, which must not be empty. */
  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[this.integer(0, choices.length - 1)] as Choice;
  }

  shuffle<Choice>(choices: readonly Choice[]): Choice[] {
    const shuffled = [...choices];
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = this.integer(0, last);
      [shuffled[last], shuffled[other]] = [shuffled[other] as Choice, shuffled[last] as Choice];
    }
    return shuffled;
  }
}
