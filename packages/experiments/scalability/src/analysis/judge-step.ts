import { plural } from '@rehearsal/support';
import type { Measurement } from '../measure-step';
import { amount, change, figure, percent, statisticName } from '../output/figures';
import type { Backlog, ScalabilityCriteria, ScalabilityStep } from '../result-data';
import type { ConfidenceInterval } from '../statistics/estimate';
import { leastRate } from '../statistics/least-rate';
import { machineWarningOf, rigProblemOf } from './rig-problem';

type Judgement = Pick<ScalabilityStep, 'standing' | 'remark'>;

const MOST_LENGTHENING = 20;

/** The worst value that is within the tolerance. */
export function limitFor(baseline: number, { tolerance, measure }: ScalabilityCriteria): number {
  return baseline + (measure.better === 'lower' ? tolerance : -tolerance) * Math.abs(baseline);
}

/** How far a step is past the limit. Both are uncertain, so their margins are added as variances are. */
function excessOf(
  step: Measurement,
  first: Measurement,
  criteria: ScalabilityCriteria,
  tail: number,
): ConfidenceInterval & { value: number } {
  const stretch = 1 + criteria.tolerance;
  const limit = limitFor(first.estimate.value, criteria);
  const factor = first.estimate.value === 0 ? stretch : Math.abs(limit / first.estimate.value);
  const [own, base] = [step.estimate.interval(tail), first.estimate.interval(tail)];
  const value = step.estimate.value - limit;
  const low = value - Math.hypot(step.estimate.value - own.low, factor * (base.high - first.estimate.value));
  const high = value + Math.hypot(own.high - step.estimate.value, factor * (first.estimate.value - base.low));
  return criteria.measure.better === 'lower'
    ? { value, low, high }
    : { value: -value, low: -high, high: -low };
}

function errorRemark({ figures }: Measurement, { allowedErrorRate }: ScalabilityCriteria): string {
  const [commonest] = figures.errors;
  const cause = commonest && commonest.count >= (figures.dropped ?? 0) ? commonest.message : 'dropped unsent';
  return `${percent(figures.errorRate)} of its requests failed, where ${percent(allowedErrorRate)} may (allowedErrorRate). Most often: ${cause.replace(/\.?$/, '.')}`;
}

function adviceFor(
  step: Measurement,
  first: Measurement,
  excess: ConfidenceInterval & { value: number },
): string {
  const fewest = Math.min(step.figures.count, first.figures.count);
  const more = step.load ? 'Raise the duration' : 'Return more values';
  if (!Number.isFinite(excess.high - excess.low))
    return `${plural(fewest, 'value')} cannot bound it. ${more}.`;
  if (first.estimate.trend === 'rising' && first.load)
    return 'The latency of step 1 rose throughout, so it may be overloaded already. Begin with a lower rate.';
  if ([step, first].some(({ estimate, load }) => load && estimate.trend === 'falling'))
    return 'The latency fell throughout a step. Raise the warmUp.';
  // A margin shrinks with the square root of the number of values.
  const margin = excess.value > 0 ? excess.value - excess.low : excess.high - excess.value;
  const times = Math.max(2, Math.ceil((margin / excess.value) ** 2));
  return times <= MOST_LENGTHENING
    ? `${more}: about ${times} times as much should settle it.`
    : `${more}, quieten the machine, or choose another tolerance.`;
}

function backlogRemark({ role, queue, messages, before, after, isGrowing }: Backlog): string {
  const debtor = role === undefined ? 'A consumer' : `"${role}"`;
  const left = `${plural(messages, 'message')} were left over when the load ended`;
  if (queue !== undefined && role === undefined) return `Nobody consumes from the queue "${queue}": ${left}.`;
  return isGrowing
    ? `${debtor} did not keep up: ${left}, and their delay grew from ${figure(before)} ms to ${figure(after)} ms.`
    : `${debtor} did not finish its work: ${left}, and not all were done in time. If it is only slow, raise the duration.`;
}

/** Quick replies prove nothing of a system that only puts its work off. */
function withBacklog(judgement: Judgement, backlog: Backlog | undefined): Judgement {
  if (backlog === undefined) return judgement;
  if (judgement.standing === 'worse')
    return { ...judgement, remark: `${judgement.remark} ${backlogRemark(backlog)}` };
  return { standing: backlog.isGrowing ? 'worse' : 'unclear', remark: backlogRemark(backlog) };
}

function withRigProblem(problem: string, backlog: Backlog | undefined): Judgement {
  const remark = `The test rig may be the bottleneck. ${problem}`;
  return { standing: 'unclear', remark: backlog ? `${backlogRemark(backlog)} ${remark}` : remark };
}

function judgeBaseline(first: Measurement, criteria: ScalabilityCriteria): Judgement {
  const hasFailed = first.figures.errorRate > criteria.allowedErrorRate || first.figures.count === 0;
  const { backlog } = first.figures;
  const overload =
    backlog && `${backlogRemark(backlog)}${backlog.isGrowing ? ' Begin with a lower rate.' : ''}`;
  const remark = rigProblemOf(first, first) ?? (hasFailed ? errorRemark(first, criteria) : overload);
  return remark === undefined ? { standing: 'baseline' } : { standing: 'unclear', remark };
}

function compare(
  step: Measurement,
  first: Measurement,
  criteria: ScalabilityCriteria,
  comparisons: number,
): Judgement {
  const { confidence, allowedErrorRate, tolerance } = criteria;
  const { errorRate, value, count } = step.figures;
  const tail = (1 - confidence) / 2;
  // One worse step is enough to fail, so the chance of a false alarm is shared between the steps.
  const strictTail = Math.min(tail, (1 - confidence) / comparisons);
  if (step.load && leastRate(errorRate, step.load.planned, strictTail) > allowedErrorRate + Number.EPSILON) {
    return { standing: 'worse', remark: errorRemark(step, criteria) };
  }
  const before = first.figures.value;
  const moved = `Its ${statisticName(criteria)} is ${amount(value, criteria)} against ${amount(before, criteria)} at step 1 (${change(value, before)})`;
  if (excessOf(step, first, criteria, strictTail).low > 0) {
    const growing = step.load && step.estimate.trend === 'rising' ? ' It was still rising at the end.' : '';
    return { standing: 'worse', remark: `${moved}, past the tolerance of ${percent(tolerance)}.${growing}` };
  }
  if (errorRate > allowedErrorRate || count === 0)
    return { standing: 'unclear', remark: errorRemark(step, criteria) };
  const excess = excessOf(step, first, criteria, tail);
  if (excess.high <= 0) return { standing: 'within' };
  const doubt = `which may be on either side of the tolerance of ${percent(tolerance)}`;
  return { standing: 'unclear', remark: `${moved}, ${doubt}. ${adviceFor(step, first, excess)}` };
}

/** @param comparisons How many steps the plan has after the first. */
export function judgeStep(
  step: Measurement,
  first: Measurement,
  criteria: ScalabilityCriteria,
  comparisons: number,
): Judgement {
  const baseline = judgeBaseline(first, criteria);
  if (step === first) return baseline;
  if (baseline.standing === 'unclear') return { standing: 'unclear', remark: 'Step 1 is no baseline.' };
  const judgement = withBacklog(compare(step, first, criteria, comparisons), step.figures.backlog);
  // The rig can only add time, so a step that holds in spite of it does hold.
  if (judgement.standing === 'within') return judgement;
  const problem = rigProblemOf(step, first);
  const { standing, remark }: Judgement =
    problem === undefined ? judgement : withRigProblem(problem, step.figures.backlog);
  return { standing, remark: [remark, machineWarningOf(step)].join(' ').trim() };
}
