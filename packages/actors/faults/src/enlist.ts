import type { Trace } from '@rehearsal/core';
import type { FaultPlan } from './fault-plan';

/** A run, an interceptor or a broker, with what it takes to watch its messages and to tamper with them. */
export interface Enlisted {
  readonly plan: FaultPlan;
  readonly trace: Trace;
  /** The role in whose name the test sends. */
  readonly tester?: string | undefined;
}

const LISTENER = Symbol.for('choreo-rehearsal.enlist');

/**
 * Where a listener is put. That is on the global object, so that it can be done without loading this package, outlasts
 * a test runner's reset of its modules, and ends with the test file.
 */
export interface EnlistScope {
  [key: symbol]: ((enlisted: Enlisted) => void) | undefined;
}

/** Tells whoever listens, such as `rehearsal mutate`, of an actor that messages will pass through. */
export function enlist(enlisted: Enlisted): void {
  (globalThis as unknown as EnlistScope)[LISTENER]?.(enlisted);
}
