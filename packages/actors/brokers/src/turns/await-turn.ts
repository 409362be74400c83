import { testHost } from '@rehearsal/core';
import { clock, TimeoutError } from '@rehearsal/support';

/** So that our error, which says why, comes before the runner's. */
const MARGIN = 250;

/** Inside the 5 s that jest gives a hook, whose deadline we cannot know. */
const WARN_AFTER = 3000;

const ADVICE =
  'Runs on one broker take turns, so a Broker that is still running, in this process or another, makes the rest wait. ' +
  'Give the test or hook more time, or give each jest worker its own virtual host or broker.';

/** Waits for the runs ahead of ours, for as long as the option and the running test allow. */
export async function awaitTurn(turn: Promise<void>, broker: string, turnTimeout: number): Promise<void> {
  const leftOfTest = (testHost()?.deadline() ?? Infinity) - MARGIN - clock.now();
  const limit = Math.round(Math.min(turnTimeout, Math.max(leftOfTest, MARGIN)));
  const option = limit === turnTimeout ? ' The limit is the option "turnTimeout".' : '';
  const late = `${broker} was in use by another run for ${limit} ms. ${ADVICE}${option}`;
  const cancels = [
    clock.after(WARN_AFTER, () => process.emitWarning(`${broker} is in use by another run. ${ADVICE}`)),
  ];
  const timeout = new Promise<never>((_, reject) =>
    cancels.push(clock.after(limit, () => reject(new TimeoutError(late)))),
  );
  try {
    await Promise.race([turn, timeout]);
  } finally {
    for (const cancel of cancels) cancel();
  }
}
