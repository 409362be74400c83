import type { ScalabilityResult } from '@rehearsal/scalability';
import type { ScalabilityView } from '../report-data';

const STATUSES = { scales: 'passed', degrades: 'failed', inconclusive: 'info' } as const;

export function scalabilityView(result: ScalabilityResult): ScalabilityView {
  const { name, verdict } = result;
  return { name, verdict, status: STATUSES[verdict], text: String(result), svg: result.toSvg() };
}
