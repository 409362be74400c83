import { spawnSync } from 'node:child_process';
import { askForProcesses, withDescendants, type Kinship } from './process-table';

/** How far our time for a start may be from the system's. */
const SLACK = 500;

/** A process that we started. Its id alone may since have gone to a stranger. */
export interface Leader {
  readonly pid: number;
  /** In milliseconds since 1970. */
  readonly began: number;
  /** The variable by which its daemons are known. */
  readonly mark?: string | undefined;
}

/** Windows has no way to ask a program without a window to end. */
export function killOnWindows(pids: readonly number[]): void {
  const chosen = pids.flatMap((pid) => ['/pid', String(pid)]);
  if (pids.length > 0) spawnSync('taskkill', [...chosen, '/t', '/f'], { windowsHide: true });
}

/** What is left of a leader, which may itself have gone. */
export function remainsOf(leader: Leader, all: readonly Kinship[]): Kinship[] {
  const heir = all.find(({ pid, began = 0 }) => pid === leader.pid && began > leader.began + SLACK);
  const isOurs = ({ pid, parent, began = 0 }: Kinship): boolean =>
    [pid, parent].includes(leader.pid) && began >= leader.began - SLACK && began < (heir?.began ?? Infinity);
  return withDescendants(all.filter(isOurs), all);
}

/** taskkill finds no children of a process that has gone, and a .cmd shim goes with its owner while they live on. */
export async function endRemains(leaders: readonly Leader[]): Promise<void> {
  const all = leaders.length > 0 ? await askForProcesses() : [];
  killOnWindows(leaders.flatMap((leader) => remainsOf(leader, all)).map(({ pid }) => pid));
}
