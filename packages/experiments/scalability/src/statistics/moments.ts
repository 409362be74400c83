/** NaN if there are no values. */
export function meanOf(values: readonly number[]): number {
  // Summed from the first value, so that equal values give exactly that value.
  const first = values[0] ?? NaN;
  return first + values.reduce((sum, value) => sum + (value - first), 0) / values.length;
}

/** Of a sample, dividing by n − 1. NaN for fewer than two values. */
export function standardDeviationOf(values: readonly number[]): number {
  if (values.length < 2) return NaN;
  const mean = meanOf(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));
}

/** The correlation of each value with the next. */
export function serialCorrelationOf(values: readonly number[]): number {
  const mean = meanOf(values);
  const offsets = values.map((value) => value - mean);
  const squares = offsets.reduce((sum, offset) => sum + offset ** 2, 0);
  const products = offsets.reduce((sum, offset, index) => sum + offset * (offsets[index + 1] ?? 0), 0);
  return squares === 0 ? 0 : products / squares;
}
