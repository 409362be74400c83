import { percentileOf } from '@rehearsal/load';
import { batchesOf, batchMeansOf, FEWEST_BATCHES, standardErrorOf } from './batch-means';
import { meanOf } from './moments';
import { studentT } from './student-t';

/** With fewer values than this in each batch, a run of rising batches is no sign of a trend. */
const SHORTEST_TREND_BATCH = 4;

/** An end is infinite when there are too few values to bound it. */
export interface ConfidenceInterval {
  readonly low: number;
  readonly high: number;
}

export type Statistic = 'mean' | `p${number}`;
export type Trend = 'rising' | 'falling';

export interface Estimate {
  readonly value: number;
  /** Set when the values had not settled: each fifth of them was beyond the one before. */
  readonly trend: Trend | undefined;
  /** `tail` is the chance that the truth is past one given end. */
  interval(tail: number): ConfidenceInterval;
}

type Bounds = Estimate['interval'];

const UNBOUNDED: ConfidenceInterval = { low: -Infinity, high: Infinity };

/** 0.95 for `p95`; undefined for the mean. */
function shareOf(statistic: Statistic): number | undefined {
  return statistic === 'mean' ? undefined : Number(statistic.slice(1)) / 100;
}

function meanBounds(values: readonly number[], mean: number): Bounds {
  const batches = batchMeansOf(values);
  const error = standardErrorOf(batches);
  const logarithms = batches.every((batch) => batch > 0) ? batches.map(Math.log) : undefined;
  return (tail) => {
    const t = studentT(tail, batches.length - 1);
    if (!logarithms || error === 0) return { low: mean - t * error, high: mean + t * error };
    // A geometric mean is never above the mean, so its lower end serves too, and one long stall does not drag it down.
    const geometricLow = Math.exp(meanOf(logarithms) - t * standardErrorOf(logarithms));
    // A run that missed the rare long queue has both a low mean and a low spread. So the upper end is set on a
    // logarithmic scale.
    const high = mean * Math.exp((t * error) / mean);
    return { low: Math.max(mean - t * error, geometricLow), high };
  };
}

/** Woodruff's method: bound the share of values below the estimate, then read off the percentiles at those shares. */
function percentileBounds(values: readonly number[], share: number, estimate: number): Bounds {
  const sorted = Float64Array.from(values).sort();
  const batches = batchMeansOf(values.map((value) => Number(value <= estimate)));
  const error = Math.max(standardErrorOf(batches), Math.sqrt((share * (1 - share)) / values.length));
  return (tail) => {
    const margin = studentT(tail, batches.length - 1) * error;
    return {
      low: share - margin < 0 ? -Infinity : percentileOf(sorted, share - margin),
      high: share + margin > 1 ? Infinity : percentileOf(sorted, share + margin),
    };
  };
}

function trendOf(levels: readonly number[]): Trend | undefined {
  const moves = levels.slice(1).map((level, index) => level - (levels[index] ?? NaN));
  if (moves.every((move) => move > 0)) return 'rising';
  return moves.every((move) => move < 0) ? 'falling' : undefined;
}

/** Estimates a statistic of values that are in time order, and may be correlated. */
export function estimate(values: readonly number[], statistic: Statistic): Estimate {
  const share = shareOf(statistic);
  const measure = (some: readonly number[]): number =>
    share === undefined ? meanOf(some) : percentileOf(Float64Array.from(some).sort(), share);
  const value = measure(values);
  if (values.length < 2) return { value, trend: undefined, interval: () => UNBOUNDED };

  const bounds = share === undefined ? meanBounds(values, value) : percentileBounds(values, share, value);
  const levels = batchesOf(values, FEWEST_BATCHES).map(measure);
  const trend = values.length >= FEWEST_BATCHES * SHORTEST_TREND_BATCH ? trendOf(levels) : undefined;
  const start = levels[0] ?? value;
  return {
    value,
    trend,
    interval(tail) {
      // A queue that grows throughout has a huge spread, yet it is surely no shorter than it began.
      const { low, high } = bounds(tail);
      return {
        low: trend === 'rising' ? Math.max(low, Math.min(start, value)) : low,
        high: trend === 'falling' ? Math.min(high, Math.max(start, value)) : high,
      };
    },
  };
}
