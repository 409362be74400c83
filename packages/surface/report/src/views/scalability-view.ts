import type { ScalabilityResult } from '@rehearsal/scalability';
import type { ScalabilityView } from '../report-data';
import { statusOf } from './status-of';

export function scalabilityView(result: ScalabilityResult, isBlamed: boolean): ScalabilityView {
  const { name, verdict } = result;
  const status = statusOf(verdict === 'scales', isBlamed);
  return { name, verdict, status, text: String(result), svg: result.toSvg() };
}
