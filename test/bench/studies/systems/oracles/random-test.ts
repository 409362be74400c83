import assert from 'node:assert/strict';
import type { RSClient, Run } from 'choreo-rehearsal';
import fc from 'fast-check';

/** One execution: from a reset, random steps, with every reply compared with a model's. It throws at a difference. */
export type RandomTest = (run: Run, seed: number) => Promise<void>;

export function drawn<Value>(arbitrary: fc.Arbitrary<Value>, seed: number): Value {
  return fc.sample(fc.noBias(arbitrary), { seed, numRuns: 1 })[0] as Value;
}

/** The body of a reply that has this status and keeps its contract, once the system has settled. */
export async function replyOf<Body>(
  run: Run,
  [role, operation]: readonly [string, string],
  input: object,
  status: number,
): Promise<Body> {
  const reply = await run.client<RSClient>(role).request(operation, input);
  assert.equal(reply.status, status, `the status of ${operation}`);
  assert.deepEqual([...(reply.body.message?.violations ?? [])], [], `the contract of ${operation}`);
  await run.settled({ quietFor: 0, timeout: 30_000 });
  return reply.body.value as Body;
}

/** A model does not know how ids are made, but knows that each is new. */
export function checkNewId(id: unknown, earlier: readonly string[]): string {
  assert(typeof id === 'string' && id !== '' && !earlier.includes(id), `${String(id)} is not a new id`);
  return id;
}

/** An amount in cents, and what is sent for it: now and then with a fraction of a cent, which must be rounded off. */
export function asSent(cents: number, hasFraction: boolean): number {
  return hasFraction ? (cents * 10 + 3) / 1000 : cents / 100;
}

export const SELDOM = fc.nat(4).map((number) => number === 0);
