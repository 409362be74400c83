import { DEFAULT_WAIT, freeInFlight, type Message, type Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';

export const QUIET_FOR = 50;
const POLL = 5;
/** A test that delays a message for longer, as to force a timeout, does not mean to wait for it. */
const LONGEST_DELAY = 500;

/**
 * Waits for what a test has set off. Unlike `settled()` it never fails, and it does not wait for what the test holds
 * back, nor for traffic that goes on by itself.
 * @param quietFor How long a silence to wait out.
 */
export async function windDown(trace: Trace, quietFor: number): Promise<void> {
  const { background } = trace.vocabulary;
  const start = clock.now();
  let lastMove = start;
  const unsubscribe = trace.feed.subscribe((changed) => {
    if (changed && !background?.has(changed)) lastMove = clock.now();
  });
  const busy = (): Message[] => {
    // A stub's function may be a moment from returning, or may never.
    const isPatient = quietFor > 0 && clock.now() < start + LONGEST_DELAY;
    return freeInFlight(trace, LONGEST_DELAY, !isPatient).filter((message) => !background?.has(message));
  };
  const pause = (): number =>
    trace.feed.isHeldUp || busy().length > 0 ? POLL : lastMove + quietFor - clock.now();
  while (!trace.feed.interruption && pause() > 0 && clock.now() < start + DEFAULT_WAIT) {
    await clock.sleep(pause());
    // After a stall the timer fires before the sockets that are already readable get their turn.
    await clock.nextTurn();
  }
  unsubscribe();
  if (trace.feed.interruption) return;
  for (const message of busy()) if (message.time < start + LONGEST_DELAY) background?.noteEndless(message);
}
