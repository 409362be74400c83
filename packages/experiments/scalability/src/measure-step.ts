import { LoadResult, percentileOf } from '@rehearsal/load';
import { formatValue, UsageError } from '@rehearsal/support';
import { ownTimesOf, type OwnTimes } from './analysis/own-times';
import type { Plan } from './plan';
import type { StepFigures } from './result-data';
import { estimate, type Estimate } from './statistics/estimate';
import { meanOf, standardDeviationOf } from './statistics/moments';

/** What a step's body gives: a load's result, or numbers in the order in which they were measured. */
export type StepOutput = LoadResult | Iterable<number> | number;

/** What is kept of a step, for judging it. */
export interface Measurement {
  readonly figures: StepFigures;
  readonly estimate: Estimate;
  readonly load: Pick<LoadResult, 'planned' | 'generatorLag' | 'utilisation'> | undefined;
  readonly untiedRoles: OwnTimes['untiedRoles'];
}

function valuesOf(output: unknown): readonly number[] {
  if (output instanceof LoadResult) return output.latencies;
  const isList = typeof output === 'object' && output !== null && Symbol.iterator in output;
  if (!isList && typeof output !== 'number') {
    const hint = output === undefined ? ' Is a return missing?' : '';
    throw new UsageError(
      `The body must return a LoadResult or numbers, not ${formatValue(output, 80)}.${hint}`,
    );
  }
  const values = isList ? Array.from(output as Iterable<number>) : [output];
  if (values.length === 0)
    throw new UsageError('The body returned an empty result: there is nothing to measure.');
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad === -1) return values;
  throw new UsageError(
    `Value ${bad + 1} of the result is ${formatValue(values[bad], 80)}, not a finite number.`,
  );
}

/** @param window When the body ran, by `clock`. */
export function measureStep(
  plan: Plan,
  number: number,
  output: unknown,
  window: readonly [number, number],
): Measurement {
  const { statistic, confidence, measure } = plan.criteria;
  const values = valuesOf(output);
  const load = output instanceof LoadResult ? output : undefined;
  if (load && measure.better === 'higher') {
    throw new UsageError(
      'A LoadResult holds latencies, for which higher is not better. Return plain numbers.',
    );
  }
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => percentileOf(sorted, share);
  const estimated = estimate(values, statistic);
  const mean = meanOf(values);
  const trace = plan.trace() ?? load?.entry?.trace;
  const entry = load?.entry?.role === undefined ? undefined : { role: load.entry.role, latency: mean };
  const { times, untiedRoles } = ownTimesOf(trace?.messages ?? [], load?.window ?? window, entry);
  return {
    figures: {
      number,
      parameters: plan.shownSteps[number - 1] ?? [],
      count: values.length,
      mean,
      standardDeviation: standardDeviationOf(values),
      percentiles: { p50: at(0.5), p90: at(0.9), p95: at(0.95), p99: at(0.99) },
      value: estimated.value,
      confidenceInterval: estimated.interval((1 - confidence) / 2),
      errorRate: load?.errorRate ?? 0,
      errors: load?.errors ?? [],
      ...(load && { rate: load.rate, throughput: load.throughput, late: load.late, dropped: load.dropped }),
      ownTimes: times,
    },
    estimate: estimated,
    load: load && { planned: load.planned, generatorLag: load.generatorLag, utilisation: load.utilisation },
    untiedRoles,
  };
}
