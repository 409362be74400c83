import type { Trace } from '@rehearsal/core';
import type { LoadEntry } from './load-result';

type Wait = (role: string) => Promise<void> | undefined;

const waits = new WeakMap<Trace, Wait>();

/** @internal Lets a run delay the load on one of its roles, so that a service's start is not measured as latency. */
export function beforeLoadOn(trace: Trace, wait: Wait): void {
  waits.set(trace, wait);
}

/** @internal */
export async function untilListening(entry: LoadEntry | undefined): Promise<void> {
  if (entry?.role !== undefined) await waits.get(entry.trace)?.(entry.role);
}
