import type { SeededRandom } from '@rehearsal/support';
import { Math } from '../built-ins';
import { BINARY, tidy, Tree } from '../formulas/tree';
import type { Feature } from '../pairs/pair';

const CROSSOVER = 0.9;
const JOINING = 0.03;
const MUTATION = 0.3;
const CONSTANT_STEP = 0.1;
export const WARM_UP_GENERATIONS = 100;

/** Of the mutations, the share that move a constant: shapes are found first, and tuned later. */
function constantShare(generation: number): number {
  return 0.05 + 0.45 * Math.min(1, generation / WARM_UP_GENERATIONS);
}

/** Makes trees, and new trees of old. */
export class Breeder {
  /** For each input that the transformation changes, the difference and the ratios of its two values. */
  readonly #changes: Tree[];

  constructor(
    private readonly random: SeededRandom,
    private readonly features: readonly Feature[],
  ) {
    this.#changes = features.flatMap(({ side, name }, after) => {
      const before = features.findIndex(
        (one) => one.side !== side && one.part === 'input' && one.name === name,
      );
      if (side !== 'followUp' || before < 0) return [];
      const [old, next] = [Tree.feature(before), Tree.feature(after)];
      return [Tree.of('-', next, old), Tree.of('/', next, old), Tree.of('/', old, next)];
    });
  }

  randomTree(depth = this.random.integer(1, 3)): Tree {
    const { random } = this;
    if (depth === 0)
      return this.#changes.length > 0 && random.chance(0.1) ? random.pick(this.#changes) : this.#leaf();
    const operand = (): Tree => this.randomTree(random.chance(0.5) ? 0 : depth - 1);
    return random.chance(0.05) ? Tree.abs(operand()) : Tree.of(random.pick(BINARY), operand(), operand());
  }

  /** The relation that people write first is "no more than the source's", give or take something. */
  nearSourceOutput(): Tree {
    const { random } = this;
    const other = this.randomTree(random.integer(0, 2));
    return Tree.of(random.pick(BINARY), Tree.feature(0), other);
  }

  /** Something to add to a tree: one of its own branches, or a new one. */
  termFor(tree: Tree): Tree {
    return this.random.chance(0.3)
      ? tree.at(this.#placeIn(tree))
      : this.randomTree(this.random.integer(0, 1));
  }

  children(one: Tree, other: Tree, generation: number): Tree[] {
    const { random } = this;
    // Two bounds that each hold make a tighter one together.
    if (random.chance(JOINING)) return [Tree.of('min', one, other), Tree.of('max', one, other)];
    let children = [one, other];
    if (random.chance(CROSSOVER)) {
      const [here, there] = [this.#placeIn(one), this.#placeIn(other)];
      children = [one.with(here, other.at(there)), other.with(there, one.at(here))];
    }
    return children.map((child) => (random.chance(MUTATION) ? this.mutate(child, generation) : child));
  }

  mutate(tree: Tree, generation: number): Tree {
    const { random } = this;
    const moved = random.chance(constantShare(generation)) ? this.#moveConstant(tree) : undefined;
    if (moved) return moved;
    const place = this.#placeIn(tree);
    const old = tree.at(place);
    if (random.chance(0.5)) return tree.with(place, this.#otherNode(old));
    // The new subtree may hold the old one, so that a good formula can gain a term.
    const fresh = this.randomTree(random.integer(0, 2));
    return tree.with(place, random.chance(0.5) ? fresh : Tree.of(random.pick(BINARY), old, fresh));
  }

  #moveConstant(tree: Tree): Tree | undefined {
    const places = tree.branches().flatMap(({ kind }, place) => (kind === 'constant' ? [place] : []));
    if (places.length === 0) return undefined;
    const place = this.random.pick(places);
    const step = this.random.chance(0.5) ? CONSTANT_STEP : -CONSTANT_STEP;
    return tree.with(place, Tree.constant(tidy(tree.at(place).value + step)));
  }

  #otherNode({ left, right }: Tree): Tree {
    if (!left) return this.#leaf();
    return right ? Tree.of(this.random.pick(BINARY), left, right) : left;
  }

  #leaf(): Tree {
    const { random } = this;
    if (random.chance(0.7))
      return Tree.feature(random.chance(0.15) ? 0 : random.integer(0, this.features.length - 1));
    if (random.chance(0.6)) return Tree.constant(random.integer(0, 5));
    return Tree.constant(tidy(10 ** (random.next() * 4 - 1), 2));
  }

  #placeIn(tree: Tree): number {
    return this.random.integer(0, tree.size - 1);
  }
}
