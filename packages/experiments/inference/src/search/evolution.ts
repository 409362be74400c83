import { SeededRandom } from '@rehearsal/support';
import { Tree } from '../formulas/tree';
import { Breeder } from './breeder';
import { fitOffset } from './fit-offset';
import { fitTerm } from './fit-term';
import { fewestFalseNegatives, fewestFalsePositives, type Individual } from './individual';
import { SIZE_LIMIT, type Judge } from './judge';
import { Population, type Aim } from './population';

const ELITE_SHARE = 0.01;
const MIGRANT_SHARE = 0.16;
const MIGRATION_EVERY = 10;
/** After this many generations without a real gain, the populations are stuck on a lesser peak, and start anew. */
const PATIENCE = 20;
const REAL_GAIN = 0.05;
const FITTED_OFFSET_SHARE = 0.3;
const FITTED_TERM_SHARE = 0.1;

export interface EvolutionSettings {
  readonly seed: number;
  readonly populationSize: number;
  /** The baseline: random parents, no elite and no migration. */
  readonly unguided: boolean;
}

/** Two populations side by side: one shuns false positives above all, the other false negatives. */
export class Evolution {
  generation = 0;
  evaluations = 0;
  /** By size, the best tree that has been seen. */
  readonly #champions = new Map<number, Individual>();
  readonly #random: SeededRandom;
  readonly #breeder: Breeder;
  #populations: readonly [Population, Population];
  #latestGain = { generation: 0, falseNegatives: Infinity };

  constructor(
    private readonly judge: Judge,
    private readonly settings: EvolutionSettings,
  ) {
    this.#random = new SeededRandom(settings.seed);
    this.#breeder = new Breeder(this.#random, judge.problem.features);
    this.#populations = this.#start();
  }

  #start(): [Population, Population] {
    const { judge } = this;
    this.#latestGain = { generation: this.generation, falseNegatives: Infinity };
    return [
      this.#found({ ranking: fewestFalsePositives, label: 'correct', words: [0, judge.firstIncorrectWord] }),
      this.#found({
        ranking: fewestFalseNegatives,
        label: 'incorrect',
        words: [judge.firstIncorrectWord, undefined],
      }),
    ];
  }

  /** The best tree so far, and after it each that is the best of the trees smaller than the one before. */
  finalists(): Individual[] {
    const kept: Individual[] = [];
    for (const one of [...this.#champions.values()].sort(fewestFalsePositives)) {
      if (one.tree.size < (kept.at(-1)?.tree.size ?? Infinity)) kept.push(one);
    }
    return kept;
  }

  advance(): void {
    this.generation++;
    const [one, other] = this.#populations;
    const isStuck = this.generation - this.#latestGain.generation > PATIENCE;
    this.#populations = isStuck ? this.#start() : [this.#successor(one, other), this.#successor(other, one)];
  }

  #found(aim: Aim): Population {
    const trees = Array.from({ length: this.settings.populationSize }, (_, index) => {
      if (index === 0) return Tree.feature(0);
      return index % 2 === 0 ? this.#breeder.nearSourceOutput() : this.#breeder.randomTree();
    });
    return new Population(
      aim,
      trees.map((tree) => this.#assess(tree)),
    );
  }

  #successor(own: Population, other: Population): Population {
    const { populationSize, unguided } = this.settings;
    const isMigration = this.generation % MIGRATION_EVERY === 0;
    const elite = own.best(Math.ceil(populationSize * ELITE_SHARE));
    const migrants = other.best(isMigration ? Math.ceil(populationSize * MIGRANT_SHARE) : 0);
    const members = unguided ? [] : [...elite, ...migrants];
    const present = new Set(members.map(({ tree }) => tree.key));
    while (members.length < populationSize) {
      const [first, second] = unguided ? own.anyTwo(this.#random) : own.parents(this.#random);
      for (const bred of this.#breeder.children(first.tree, second.tree, this.generation)) {
        if (bred.size > SIZE_LIMIT) continue;
        let child = this.#fitted(bred, own.aim);
        // Copies of one small tree would otherwise soon fill the population.
        if (present.has(child.key)) child = this.#breeder.mutate(child, this.generation);
        if (child.size > SIZE_LIMIT || members.length === populationSize) continue;
        present.add(child.key);
        members.push(this.#assess(child));
      }
    }
    return new Population(own.aim, members);
  }

  #fitted(tree: Tree, { label }: Aim): Tree {
    const [random, { judge }] = [this.#random, this];
    if (random.chance(FITTED_TERM_SHARE)) {
      const longer = fitTerm(tree, this.#breeder.termFor(tree), judge, random.integer(1, 3));
      return longer.size > SIZE_LIMIT ? tree : fitOffset(longer, judge, label);
    }
    return random.chance(FITTED_OFFSET_SHARE) ? fitOffset(tree, judge, label) : tree;
  }

  #assess(tree: Tree): Individual {
    this.evaluations++;
    const individual = this.judge.assess(tree);
    const { falsePositives, falseNegatives } = individual;
    if (falsePositives === 0 && falseNegatives < this.#latestGain.falseNegatives * (1 - REAL_GAIN))
      this.#latestGain = { generation: this.generation, falseNegatives };
    const champion = this.#champions.get(tree.size);
    if (!champion || fewestFalsePositives(individual, champion) < 0)
      this.#champions.set(tree.size, individual);
    return individual;
  }
}
