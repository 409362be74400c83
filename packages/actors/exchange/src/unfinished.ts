import { KEPT_IN_PART } from '@rehearsal/core';
import { clock } from '@rehearsal/support';

/** Many callers send a body just after its head. To record those in between would show a test half a request. */
const GRACE = 20;

export const UNFINISHED_NOTE = `${KEPT_IN_PART}. The rest has not come yet.`;

/** Calls `record` if a request's body is still unfinished a moment after its head, so that the trace does not miss it. */
export function whenUnfinished(isUnfinished: () => boolean, record: () => void): void {
  const look = (): void => void (isUnfinished() && record());
  // After a stall, timers run before the bytes that came meanwhile are read.
  const lookSoon = (): void => clock.atNextTurn(look);
  // Nearly every body comes with its head, but Node tells of its end only later in the turn.
  clock.atNextTurn(() => isUnfinished() && clock.after(GRACE, lookSoon, { keepAlive: false }));
}
