import type { Plan } from '../plan';
import type { Capacity, ScalabilityStep } from '../result-data';
import { growingParameters, loadParameter, nodesParameter } from './growing-parameters';

/** Undefined unless the load alone grows. A latency limit, if there is one, stands in for the tolerance. */
export function capacityOf(
  { stopAt, criteria, parameterNames }: Plan,
  steps: readonly ScalabilityStep[],
): Capacity | undefined {
  const isLoadAlone = growingParameters(steps).length === 1 && loadParameter(steps) !== undefined;
  if (!isLoadAlone || nodesParameter(steps, parameterNames) !== undefined) return undefined;
  const byRate = [...steps].sort((one, other) => Number(one.rate) - Number(other.rate));
  const hasLimit = stopAt.latency < Infinity;
  const isOverrun = ({ errorRate, backlog }: ScalabilityStep): boolean =>
    errorRate > criteria.allowedErrorRate || backlog !== undefined;
  const holds = (step: ScalabilityStep): boolean =>
    hasLimit
      ? step.confidenceInterval.high <= stopAt.latency && !isOverrun(step)
      : step.standing === 'baseline' || step.standing === 'within';
  const fails = (step: ScalabilityStep): boolean =>
    step.standing === 'worse' &&
    (!hasLimit || isOverrun(step) || step.confidenceInterval.low > stopAt.latency);
  const firstMiss = byRate.findIndex((step) => !holds(step));
  const held = firstMiss === -1 ? byRate : byRate.slice(0, firstMiss);
  return { rate: held.at(-1)?.rate ?? 0, exceededAt: byRate.find(fails)?.rate };
}
