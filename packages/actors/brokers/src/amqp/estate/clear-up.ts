import { clock } from '@rehearsal/support';
import type { AdapterSettings } from '../../adapter';
import { complaintIn, type OwnConnection } from '../own-connection';
import type { Census } from './foreign-queue';
import type { Entry, Ledger } from './ledger';
import { argumentsOf, sift } from './look-into-queue';

/** A killed run's consumers go a moment after its turn. */
const TIME_TO_LEAVE = 200;

/** For so long after a run was killed amid its work, what it had no time to write down is taken to be its own. */
const FRESH = 60_000;

/** For a queue that is another connection's alone, or closed to our user: the broker will tell the service so itself. */
export function orLocked(error: unknown): 'locked' {
  if (/^(RESOURCE_LOCKED|ACCESS_REFUSED)/.test(complaintIn(error))) return 'locked';
  throw error;
}

export async function deleteQueues(connection: OwnConnection, queues: readonly string[]): Promise<void> {
  for (const name of new Set(queues))
    await connection.askIfThere((channel) => channel.deleteQueue(name)).catch(orLocked);
}

async function isUnused(
  connection: OwnConnection,
  settings: AdapterSettings,
  ledger: Ledger,
  { busyAt }: Entry,
  name: string,
): Promise<boolean> {
  const check = (): Promise<Census | 'locked' | undefined> =>
    connection.askIfThere((channel) => channel.checkQueue(name)).catch(orLocked);
  let found = await check();
  if (typeof found === 'object' && found.consumerCount > 0)
    found = await clock.sleep(TIME_TO_LEAVE).then(check);
  if (typeof found !== 'object') return found === undefined;
  if (found.consumerCount > 0) return false;
  if (found.messageCount === 0 || (busyAt !== undefined && clock.now() - busyAt < FRESH)) return true;
  if ((await argumentsOf(connection, name))['x-queue-type'] === 'stream') return true;
  let hasStranger = false;
  await sift(connection, settings, name, (event) => {
    hasStranger = !ledger.isOfEarlierRun(event);
    return hasStranger ? 'stop' : 'remove';
  });
  return !hasStranger;
}

/** Removes what a killed run had made. What others have since taken to using is theirs. */
export async function clearUpAfter(
  connection: OwnConnection,
  settings: AdapterSettings,
  ledger: Ledger,
  entry: Entry,
): Promise<void> {
  for (const name of new Set(entry.queues))
    if (await isUnused(connection, settings, ledger, entry, name)) await deleteQueues(connection, [name]);
  // An exchange is in use while another is bound to it, so one that stays may be free in the next round.
  for (let left = [...new Set(entry.exchanges)], count = Infinity; left.length > 0 && left.length < count;) {
    const tried = left;
    [count, left] = [tried.length, []];
    for (const name of tried) {
      await connection
        .askIfThere((channel) => channel.deleteExchange(name, { ifUnused: true }))
        .catch((error: unknown) => {
          if (!complaintIn(error).startsWith('PRECONDITION_FAILED')) throw error;
          left.push(name);
        });
    }
  }
}
