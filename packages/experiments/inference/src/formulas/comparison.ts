import { Math, Number } from '../built-ins';

export const COMPARISONS = ['<=', '>=', '==', '!=', '<', '>'] as const;
export type ComparisonOperator = (typeof COMPARISONS)[number];

/** Two numbers this close, for their size, are equal: the same sum in another order differs by less. */
const ROUNDING = 1e-11;

/** The least and the greatest bound for which `output <comparison> bound` holds; for `!=`, for which it fails. */
export function boundsFor(output: number, comparison: ComparisonOperator): [number, number] {
  const slack = Math.max(100, Math.abs(output)) * ROUNDING;
  const [below, above] = [output - slack, output + slack];
  if (comparison === '==' || comparison === '!=') return [below, above];
  if (comparison === '<=' || comparison === '<')
    return [comparison === '<' ? above : below, Number.MAX_VALUE];
  return [-Number.MAX_VALUE, comparison === '>' ? below : above];
}

/** False where either side could not be worked out. */
export function compare(output: number, comparison: ComparisonOperator, bound: number): boolean {
  if (!Number.isFinite(output) || !Number.isFinite(bound)) return false;
  const [least, most] = boundsFor(output, comparison);
  return (bound >= least && bound <= most) !== (comparison === '!=');
}
