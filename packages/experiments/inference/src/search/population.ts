import type { SeededRandom } from '@rehearsal/support';
import { Math } from '../built-ins';
import type { Individual, Ranking } from './individual';

/** What a population is for. */
export interface Aim {
  readonly ranking: Ranking;
  /** The pairs on which it wants no mistake. */
  readonly label: 'correct' | 'incorrect';
  /** The words of `mistakes` for those pairs: from the first, up to the second. */
  readonly words: readonly [number, number | undefined];
}

/** One generation of one of the two populations. */
export class Population {
  /** The best first. */
  readonly #members: readonly Individual[];

  constructor(
    readonly aim: Aim,
    members: Individual[],
  ) {
    this.#members = members.sort(aim.ranking);
  }

  best(count: number): Individual[] {
    return this.#members.slice(0, count);
  }

  anyTwo(random: SeededRandom): [Individual, Individual] {
    return [random.pick(this.#members), random.pick(this.#members)];
  }

  parents(random: SeededRandom): [Individual, Individual] {
    if (random.chance(0.5)) return [this.#tournament(random), this.#tournament(random)];
    const first = random.pick(this.#members);
    return [first, this.#bestMatch(first, random) ?? this.#tournament(random)];
  }

  #tournament(random: SeededRandom): Individual {
    const last = this.#members.length - 1;
    return this.#members[Math.min(random.integer(0, last), random.integer(0, last))] as Individual;
  }

  /**
   * Draws one of the first's mistakes and a partner until the partner gets that pair right. That weighs each partner
   * by the mistakes that it mends, without counting them for the whole population.
   */
  #bestMatch({ mistakes }: Individual, random: SeededRandom): Individual | undefined {
    const [start, end = mistakes.length] = this.aim.words;
    const wrong: number[] = [];
    for (let word = start; word < end; word++) {
      for (let bits = mistakes[word] as number; bits !== 0; bits &= bits - 1)
        wrong.push(word * 32 + 31 - Math.clz32(bits & -bits));
    }
    for (let tries = wrong.length === 0 ? 0 : this.#members.length; tries > 0; tries--) {
      const pair = random.pick(wrong);
      const partner = random.pick(this.#members);
      if ((((partner.mistakes[pair >>> 5] as number) >>> (pair & 31)) & 1) === 0) return partner;
    }
    return undefined;
  }
}
