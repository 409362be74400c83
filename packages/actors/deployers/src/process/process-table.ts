import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

export interface Kinship {
  readonly pid: number;
  readonly parent: number;
  /** Windows has no groups. */
  readonly group?: number;
  /** On Windows, in milliseconds since 1970. There an orphan keeps its parent's id, which a stranger may be given. */
  readonly began?: number;
}

const ASK_TIMEOUT = 30_000;
const PS = ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'stat='];
const CIM =
  'Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate | Where-Object CreationDate | ' +
  "ForEach-Object { $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() -join ' ' }";

export function hasProc(): boolean {
  return process.platform === 'linux' && existsSync('/proc/self/stat');
}

/** What one of the system's own programs prints. Nothing, if it is missing. */
export function askSystem(program: string, args: readonly string[]): Promise<string> {
  const options = { windowsHide: true, maxBuffer: Infinity, timeout: ASK_TIMEOUT };
  return new Promise((resolve) => execFile(program, args, options, (_, printed) => resolve(printed)));
}

function fromProc(pid: number): Kinship[] {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, parent, group] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? [] : [{ pid, parent: Number(parent), group: Number(group) }];
  } catch {
    return []; // It ended since the folder was listed.
  }
}

export function readProc(lowestPid = 1): Kinship[] {
  return readdirSync('/proc').flatMap((name) => (Number(name) >= lowestPid ? fromProc(Number(name)) : []));
}

function readPs(printed: string): Kinship[] {
  return [...printed.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/gm)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

export function readCim(printed: string): Kinship[] {
  return [...printed.matchAll(/(\d+) (\d+) (\d+)/g)].map(([, pid, parent, began]) => ({
    pid: Number(pid),
    parent: Number(parent),
    began: Number(began),
  }));
}

/** Not for Windows. */
export function livingProcesses(): Kinship[] {
  return hasProc() ? readProc() : readPs(spawnSync('ps', PS, { encoding: 'utf8' }).stdout ?? '');
}

/** For systems with no /proc. */
export async function askForProcesses(): Promise<Kinship[]> {
  return process.platform === 'win32'
    ? readCim(await askSystem('powershell', ['-NoProfile', '-NonInteractive', '-Command', CIM]))
    : readPs(await askSystem('ps', PS));
}

/** These processes and their descendants. */
export function withDescendants(elders: readonly Kinship[], all: readonly Kinship[]): Kinship[] {
  const members = new Set(elders);
  for (const { pid, began = 0 } of members) {
    for (const other of all) if (other.parent === pid && (other.began ?? 0) >= began) members.add(other);
  }
  return [...members];
}

/** The leader of each process that belongs to one of these leaders. */
export function familiesOf(leaders: readonly number[], all: readonly Kinship[]): Map<number, number> {
  return new Map(
    leaders.flatMap((leader) => {
      const elders = all.filter(({ pid, group }) => pid === leader || group === leader);
      return withDescendants(elders, all).map(({ pid }) => [pid, leader] as const);
    }),
  );
}
