import { testHost } from '@rehearsal/core';
import { clock, TimeoutError } from '@rehearsal/support';

/** Enough to fail before the runner does. */
const MARGIN = 50;

/** The test's time is up. It says nothing about the system. */
export class OutOfTime extends TimeoutError {}

/** How long the running test may still take. */
export function timeLeft(): number {
  return (testHost()?.deadline() ?? Infinity) - MARGIN - clock.now();
}

/** Gives a function that tells whether the running test has ended, for a runner that tells no deadline. */
export function watchTest(): () => boolean {
  const test = testHost()?.currentTest();
  // Among concurrent tests, another may be the current one while this one goes on.
  return () => test !== undefined && !test.isConcurrent?.() && testHost()?.currentTest() !== test;
}

/** Rejects with what `giveUp` makes, just before the runner would end the test with a bare timeout. */
export function inTime<Value>(work: Promise<Value>, giveUp: () => OutOfTime): Promise<Value> {
  const left = timeLeft();
  if (left === Infinity) return work;
  return new Promise((resolve, reject) => {
    const cancel = clock.after(Math.max(left, 0), () => reject(giveUp()));
    work.finally(cancel).then(resolve, reject);
  });
}
