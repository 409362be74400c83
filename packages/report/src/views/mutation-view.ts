import { describeTest, type MutationResult } from '@rehearsal/mutation';
import type { MutationView } from '../report-data';

export function mutationView({ score, counts, mutants }: MutationResult): MutationView {
  return {
    // Rounded down, so that 100% means no survivor.
    score: score === undefined ? 'No score' : `${Math.floor(score * 1000 + 1e-9) / 10}%`,
    counts,
    mutants: mutants.map(({ id, operator, status, tests, killedBy }) => ({
      ...{ id, operator, status },
      tests: (killedBy ? [killedBy] : tests).map(describeTest),
    })),
  };
}
