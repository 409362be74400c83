import type { ParameterValue } from '../parameters';
import type { ScalabilityCriteria, StepFigures } from '../result-data';

/** Three significant digits, but never fewer than the whole part has. A dash stands for what is not known. */
export function figure(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '-';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  return Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
}

export function percent(share: number): string {
  return `${Number(figure(share * 100))}%`;
}

export function amount(value: number, { measure }: ScalabilityCriteria): string {
  return `${figure(value)} ${measure.unit}`.trim();
}

/** `+12%` */
export function change(value: number, baseline: number): string {
  const percentage = value === baseline ? 0 : Math.round(((value - baseline) / Math.abs(baseline)) * 100);
  return Number.isFinite(percentage) ? `${percentage < 0 ? '' : '+'}${percentage}%` : '-';
}

/** `mean latency` */
export function statisticName({ statistic, measure }: ScalabilityCriteria): string {
  return `${statistic} ${measure.name}`;
}

export function parameterText(value: ParameterValue): string {
  return String(typeof value === 'number' ? Number(value.toPrecision(12)) : value);
}

/** `Step 3 (rate 60, nodes 3)` */
export function describeStep(
  { number, parameters }: Pick<StepFigures, 'number' | 'parameters'>,
  names: readonly string[],
): string {
  return `Step ${number} (${parameters.map((value, place) => `${names[place]} ${parameterText(value)}`).join(', ')})`;
}
