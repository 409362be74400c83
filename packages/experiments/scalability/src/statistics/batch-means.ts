import { meanOf, serialCorrelationOf, standardDeviationOf } from './moments';

const MOST_BATCHES = 20;
export const FEWEST_BATCHES = 5;
const NEGLIGIBLE_CORRELATION = 0.1;

/** Cuts values into `count` consecutive runs whose lengths differ by one at most. */
export function batchesOf(values: readonly number[], count: number): number[][] {
  const cut = (index: number): number => Math.floor((index * values.length) / count);
  return Array.from({ length: count }, (_, index) => values.slice(cut(index), cut(index + 1)));
}

/**
 * A slow request makes the next one slow, so single values are not independent, but the means of long runs nearly are.
 * The runs are made longer while their neighbours still resemble each other.
 */
export function batchMeansOf(values: readonly number[]): number[] {
  for (let count = Math.min(MOST_BATCHES, values.length); ;) {
    const means = batchesOf(values, count).map(meanOf);
    if (count <= FEWEST_BATCHES || serialCorrelationOf(means) <= NEGLIGIBLE_CORRELATION) return means;
    count = Math.max(FEWEST_BATCHES, Math.floor(count / 2));
  }
}

/** Of the batches' mean, widened for the correlation that is left between them. */
export function standardErrorOf(batchMeans: readonly number[]): number {
  const correlation = Math.max(0, serialCorrelationOf(batchMeans));
  const widening = (1 + correlation) / (1 - correlation);
  return standardDeviationOf(batchMeans) * Math.sqrt(widening / batchMeans.length);
}
