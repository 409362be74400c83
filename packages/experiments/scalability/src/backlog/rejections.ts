import type { StepFigures } from '../result-data';
import type { Flow } from './work-log';

export type Failures = Pick<StepFigures, 'errorRate' | 'errors'>;

/** A consumer that sheds its load leaves nothing over, so an event that it rejects for good counts as a failed request. */
export function rejectionsIn(flows: readonly Flow[]): Failures {
  const counts = new Map<string, number>();
  let errorRate = 0;
  for (const { jobs } of flows) {
    const roles = jobs.flatMap(({ rejectedBy }) => rejectedBy ?? []);
    for (const role of roles) counts.set(role, (counts.get(role) ?? 0) + 1);
    errorRate = Math.max(errorRate, roles.length / jobs.length);
  }
  const errors = [...counts].map(([role, count]) => ({ message: `"${role}" rejected the event`, count }));
  return { errorRate, errors };
}

export function joinFailures(one: Failures, other: Failures): Failures {
  return {
    errorRate: one.errorRate + (1 - one.errorRate) * other.errorRate,
    errors: [...one.errors, ...other.errors].sort((first, second) => second.count - first.count),
  };
}
