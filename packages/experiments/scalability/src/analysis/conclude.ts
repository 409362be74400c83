import { getField } from '@rehearsal/support';
import type { Measurement } from '../measure-step';
import { describeStep, figure, percent, statisticName } from '../output/figures';
import type { Plan } from '../plan';
import type { ResultData, ScalabilityStep, SlowestRole } from '../result-data';
import { capacityOf } from './capacity';
import { growingParameters } from './growing-parameters';
import { judgeStep } from './judge-step';

type Finding = Pick<ResultData, 'verdict' | 'reason' | 'degradesAt' | 'slowestRole'>;

function slowestRoleOf(first: ScalabilityStep, worse: ScalabilityStep): SlowestRole | undefined {
  const { backlog } = worse;
  if (backlog?.isGrowing && backlog.role !== undefined)
    return { role: backlog.role, before: backlog.before, after: backlog.after };
  if (Object.keys(first.ownTimes).length === 0) return undefined;
  const [slowest] = Object.entries(worse.ownTimes)
    .map(([role, after]) => ({ role, before: Number(getField(first.ownTimes, role) ?? 0), after }))
    .sort((one, other) => other.after - other.before - (one.after - one.before));
  if (!slowest || slowest.after <= slowest.before) return undefined;
  // Where the time went somewhere that the trace does not show, the largest of the small growths is only noise.
  const growth = worse.rate === undefined ? 0 : worse.mean - first.mean;
  return slowest.after - slowest.before < growth / 10 || growth < 0 ? undefined : slowest;
}

function blame(slowest: SlowestRole | undefined, untied: readonly string[]): string[] {
  if (slowest) {
    const { role, before, after } = slowest;
    return [`The own time of "${role}" grew most, from ${figure(before)} ms to ${figure(after)} ms.`];
  }
  if (untied.length === 0) return [];
  return [`No role can be named, because "${untied.join('", "')}" does not pass the traceparent header on.`];
}

function degradation(
  plan: Plan,
  first: ScalabilityStep,
  worse: ScalabilityStep,
  untied: readonly string[],
): Finding {
  const slowestRole = slowestRoleOf(first, worse);
  const sentences = [`${describeStep(worse, plan.parameterNames)} is worse than the first.`, worse.remark];
  // The remark on a backlog names its role.
  if (!worse.backlog?.isGrowing) sentences.push(...blame(slowestRole, untied));
  return { verdict: 'degrades', reason: sentences.join(' '), degradesAt: worse.number, slowestRole };
}

function doubtAbout(plan: Plan, steps: readonly ScalabilityStep[]): string | undefined {
  const unclear = steps.find(({ standing }) => standing === 'unclear');
  if (unclear) {
    const state = unclear.number === 1 ? 'cannot serve as the baseline' : 'is unclear';
    return `${describeStep(unclear, plan.parameterNames)} ${state}. ${unclear.remark}`;
  }
  if (steps.length < plan.steps.length) return `Only ${steps.length} of ${plan.steps.length} steps were run.`;
  if (steps.length === 1) return 'One step has nothing to be compared with. Raise steps to 2 or more.';
  if (growingParameters(steps).length === 0)
    return 'No parameter grows. Give scale an initial value to increase.';
  return undefined;
}

function absenceOfDegradation(plan: Plan, steps: readonly ScalabilityStep[], wasStopped: boolean): Finding {
  const doubt = doubtAbout(plan, steps);
  if (doubt !== undefined || wasStopped) return { verdict: 'inconclusive', reason: doubt ?? '' };
  const { confidence, tolerance } = plan.criteria;
  const reason = `With ${percent(confidence)} confidence, no step's ${statisticName(plan.criteria)} is more than ${percent(tolerance)} worse than the first's.`;
  return { verdict: 'scales', reason };
}

/** @param stop What ended the exploration, if not its plan. */
export function conclude(plan: Plan, measurements: readonly Measurement[], stop?: string): ResultData {
  const { name, criteria, parameterNames } = plan;
  const steps = measurements.map((step, _, [first = step]) => ({
    ...step.figures,
    ...judgeStep(step, first, criteria, plan.steps.length - 1),
  }));
  const [first, worse] = [steps[0], steps.find(({ standing }) => standing === 'worse')];
  const finding =
    first && worse
      ? degradation(plan, first, worse, measurements[worse.number - 1]?.untiedRoles ?? [])
      : absenceOfDegradation(plan, steps, stop !== undefined);
  const reason = [finding.reason, stop].join(' ').trim();
  const capacity = capacityOf(plan, steps);
  return {
    name,
    ...finding,
    reason,
    criteria,
    parameterNames,
    plannedSteps: plan.steps.length,
    capacity,
    steps,
  };
}
