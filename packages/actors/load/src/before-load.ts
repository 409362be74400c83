import type { Trace } from '@rehearsal/core';
import type { LoadEntry } from './load-result';

type Wait = (role: string) => Promise<void> | undefined;

const waits = new WeakMap<Trace, Wait>();
const doors = new WeakMap<Trace, Map<string, string>>();

/** @internal Lets a run delay the load on one of its roles, so that a service's start is not measured as latency. */
export function beforeLoadOn(trace: Trace, wait: Wait): void {
  waits.set(trace, wait);
}

/** @internal Lets a run take the load for `origin` at another, where a new connection does not have to wait. */
export function leadLoadOn(trace: Trace, origin: string, instead: string): void {
  doors.set(trace, (doors.get(trace) ?? new Map<string, string>()).set(origin, instead));
}

/** @internal */
export function doorFor(entry: LoadEntry | undefined, origin: string): string {
  return (entry && doors.get(entry.trace)?.get(origin)) ?? origin;
}

/** @internal */
export async function untilListening(entry: LoadEntry | undefined): Promise<void> {
  if (entry?.role !== undefined) await waits.get(entry.trace)?.(entry.role);
}
