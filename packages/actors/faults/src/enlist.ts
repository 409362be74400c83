import type { Trace } from '@rehearsal/core';
import { entryFile, loadDependency } from '@rehearsal/support';
import type { FaultPlan } from './fault-plan';

/** Set by `rehearsal mutate` for the jest that it runs. It names the folder through which the two talk. */
export const MUTATION_VARIABLE = 'REHEARSAL_MUTATION';

export interface Enlisted {
  readonly plan: FaultPlan;
  readonly trace: Trace;
  /** The role in whose name the test sends. */
  readonly tester?: string | undefined;
}

/** Under `rehearsal mutate`, lets it watch a trace and tamper with the messages. Otherwise it does nothing. */
export function enlist(enlisted: Enlisted): void {
  const folder = process.env[MUTATION_VARIABLE];
  if (!folder) return;
  type Agent = { attach(folder: string, enlisted: Enlisted): void };
  loadDependency<Agent>(entryFile('mutation-agent')).attach(folder, enlisted);
}
