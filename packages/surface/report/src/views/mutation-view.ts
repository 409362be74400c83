import { describeTest, type MutationResult } from '@rehearsal/mutation';
import type { MutationView } from '../report-data';

export function mutationView({ percentage, counts, mutants }: MutationResult): MutationView {
  return {
    score: percentage ?? 'No score',
    counts,
    mutants: mutants.map(({ id, operator, status, tests, killedBy }) => ({
      ...{ id, operator, status },
      tests: (killedBy ? [killedBy] : tests).map(describeTest),
    })),
  };
}
