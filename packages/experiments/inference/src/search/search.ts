import { checkCount, checkDuration, checkSeed, clock, formatValue, UsageError } from '@rehearsal/support';
import { isBeyondChance } from './beyond-chance';
import { WARM_UP_GENERATIONS } from './breeder';
import { Evolution } from './evolution';
import { fewestFalsePositives, type Individual } from './individual';
import { Judge } from './judge';
import type { Problem } from './problem';
import { simplify } from './simplify';

/** How the best tree so far does on the pairs given. The rates are from 0 to 1. */
export interface InferenceProgress {
  readonly generation: number;
  readonly evaluations: number;
  readonly expression: string;
  readonly falsePositiveRate: number;
  readonly falseNegativeRate: number;
}

export interface SearchOptions {
  /** Default: 1. */
  readonly seed?: number | undefined;
  /** Default: 200, or no limit if there is a `timeLimit`. */
  readonly generations?: number | undefined;
  /** In milliseconds. A search that it ends does not repeat exactly, unless given the `generations` that it ran. */
  readonly timeLimit?: number | undefined;
  /** Of each of the two populations. Default: 1,000. */
  readonly populationSize?: number | undefined;
  /** Ends the search, which then gives its best so far. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each generation. */
  readonly onProgress?: ((progress: InferenceProgress) => void) | undefined;
  /** @internal The baseline of the study. */
  readonly unguided?: boolean | undefined;
}

export const SEARCH_OPTION_NAMES = [
  'seed',
  'generations',
  'timeLimit',
  'populationSize',
  'signal',
  'onProgress',
];

export type StopReason = 'generations' | 'timeLimit' | 'signal' | 'perfect';

export interface SearchOutcome {
  /** Simplified, without a false positive, and the best first. The later ones are smaller. */
  readonly finalists: readonly Individual[];
  readonly generations: number;
  readonly evaluations: number;
  readonly stoppedBy: StopReason;
}

export function checkSearchOptions(options: SearchOptions): void {
  const { seed = 1, generations = 1, timeLimit = 0, populationSize = 10, onProgress } = options;
  checkSeed(seed);
  checkCount('generations', generations);
  checkCount('populationSize', populationSize, 10);
  checkDuration('timeLimit', timeLimit);
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw new UsageError(`onProgress takes a function, not ${formatValue(onProgress, 80)}.`);
}

export async function search(problem: Problem, options: SearchOptions): Promise<SearchOutcome> {
  const {
    seed = 1,
    populationSize = 1000,
    unguided = false,
    timeLimit = Infinity,
    signal,
    onProgress,
  } = options;
  const { generations = timeLimit === Infinity ? 200 : Infinity } = options;
  const deadline = clock.now() + timeLimit;
  const judge = new Judge(problem);
  const evolution = new Evolution(judge, { seed, populationSize, unguided });
  const best = (): Individual => evolution.finalists()[0] as Individual;

  function reasonToStop(): StopReason | undefined {
    if (signal?.aborted) return 'signal';
    if (evolution.generation >= generations) return 'generations';
    const { falsePositives, falseNegatives } = best();
    if (evolution.generation >= WARM_UP_GENERATIONS && falsePositives + falseNegatives === 0)
      return 'perfect';
    return clock.now() >= deadline ? 'timeLimit' : undefined;
  }

  let stoppedBy;
  while (!(stoppedBy = reasonToStop())) {
    evolution.advance();
    onProgress?.({
      generation: evolution.generation,
      evaluations: evolution.evaluations,
      expression: problem.formulaOf(best().tree).toString(),
      falsePositiveRate: best().falsePositives / problem.correct.length,
      falseNegativeRate: best().falseNegatives / problem.incorrect.length,
    });
    await clock.nextTurn();
  }
  const finalists = evolution
    .finalists()
    .filter(({ falsePositives }) => falsePositives === 0)
    .map((one) => simplify(one, judge))
    .filter((one) => isBeyondChance(one, problem))
    .sort(fewestFalsePositives);
  return { finalists, generations: evolution.generation, evaluations: evolution.evaluations, stoppedBy };
}
