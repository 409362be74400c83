import type { SeededRandom } from '@rehearsal/support';
import {
  bind,
  rule,
  UsageError,
  type Label,
  type Precedence,
  type Rule,
  type Scenario,
} from 'choreo-rehearsal';
import { VALUES, type Step } from './brute-force';

export const ATOMS = ['a', 'b', 'c'];

/** Makes rules that use every construct; with `hasData`, also variables, guards and time bounds. */
export class RandomRules {
  constructor(
    readonly random: SeededRandom,
    readonly hasData: boolean,
  ) {}

  /** A definition that is refused, as for a cycle or an unbound variable, is drawn again. */
  rule(name = 'random'): Rule {
    const when = this.#scenario([], 'p', this.random.integer(0, 3));
    const names = Object.keys(when.points ?? {});
    const required = this.#several(this.random.pick([0, 1, 1, 1, 2]), () =>
      this.#scenario(names, 'q', this.random.integer(0, 2)),
    );
    try {
      return rule({ name, when, require: required });
    } catch (error) {
      if (error instanceof UsageError) return this.rule(name);
      throw error;
    }
  }

  /** The times lie far ahead, so that no bound runs out while a monitor watches. */
  trace(length: number): Step[] {
    let time = 4e12;
    return this.#several(length, () => ({
      body: {
        ...Object.fromEntries(ATOMS.map((name) => [name, this.random.chance(0.45)])),
        ...(this.hasData && { id: this.random.pick(VALUES), amount: this.random.pick(VALUES) }),
      },
      time: (time += this.random.integer(0, 20)),
    }));
  }

  #several<Item>(count: number, make: () => Item): Item[] {
    return Array.from({ length: count }, make);
  }

  #label(depth = 0): Label {
    const { random } = this;
    const form = depth > 1 ? 9 : random.integer(0, 9);
    if (form === 0) return { not: this.#label(depth + 1) };
    if (form === 1) return { anyOf: this.#several(2, () => this.#label(depth + 1)) };
    if (form === 2) return { allOf: this.#several(2, () => this.#label(depth + 1)) };
    if (form === 3 && random.chance(0.4)) return true;
    const data = this.hasData &&
      random.chance(0.6) && { [random.pick(['id', 'amount'])]: bind(random.pick(['x', 'x', 'y'])) };
    return { body: { [random.pick(ATOMS)]: true, ...data } };
  }

  #edge(names: readonly string[]): Precedence {
    const { random } = this;
    const from = random.pick(['begin', ...names, ...names]);
    const to = random.pick(['end', ...[...names, ...names].filter((name) => name !== from)]);
    return {
      from,
      to,
      ...(random.chance(0.4) && { without: this.#label() }),
      ...(to !== 'end' && random.chance(0.15) && { next: true }),
      ...(from !== 'begin' && random.chance(0.15) && { previous: true }),
      ...(this.hasData &&
        from !== 'begin' &&
        to !== 'end' &&
        random.chance(0.25) && { within: random.integer(0, 30) }),
    };
  }

  #scenario(outer: readonly string[], prefix: string, size: number): Scenario {
    const { random } = this;
    const points = Object.fromEntries(
      this.#several(size, () => this.#label()).map((label, place) => [prefix + place, label]),
    );
    const names = [...outer, ...Object.keys(points)];
    const pairs = (chance: number): string[][] =>
      names.length > 1 && random.chance(chance) ? [random.shuffle(names).slice(0, 2)] : [];
    return {
      points,
      order: this.#several(random.integer(0, Math.min(3, names.length + 1)), () => this.#edge(names)),
      same: pairs(0.15),
      distinct: pairs(0.2),
      where: this.hasData && random.chance(0.25) ? [random.pick(['x < y', 'x != y', 'x >= 2'])] : [],
    };
  }
}
