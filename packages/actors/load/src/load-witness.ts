import { AsyncLocalStorage } from 'node:async_hooks';
import type { Trace } from '@rehearsal/core';

/** Is awaited just before a load begins. `trace` is that of the client which sends it. */
export type LoadWitness = (trace: Trace | undefined) => Promise<void>;

const witnesses = new AsyncLocalStorage<LoadWitness>();

/** Tells `witness` of each load that `body` starts. */
export function witnessLoads<Result>(witness: LoadWitness, body: () => Result): Result {
  return witnesses.run(witness, body);
}

export async function announceLoad(trace: Trace | undefined): Promise<void> {
  await witnesses.getStore()?.(trace);
}
