import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

interface Kinship {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
}

function fromProc(pid: string): Kinship[] {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, parent, group] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  } catch {
    return []; // It ended since the folder was listed.
  }
}

function livingProcesses(): Kinship[] {
  if (existsSync('/proc/self/stat')) {
    return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? fromProc(name) : []));
  }
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat='], { encoding: 'utf8' });
  return [...(stdout ?? '').matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/gm)].map(
    ([, pid, parent, group]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
    }),
  );
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false; // It has ended already.
  }
}

/** A process that leads its own group, with its descendants, even those that began groups of their own. */
export class ProcessTree {
  #groups: Set<number>;

  constructor(private readonly leader: number) {
    this.#groups = new Set([leader]);
  }

  signal(signal: NodeJS.Signals): void {
    if (process.platform === 'win32') {
      spawnSync('taskkill', ['/pid', String(this.leader), '/t', '/f']);
      return;
    }
    this.#refresh();
    for (const group of this.#groups) signalGroup(group, signal);
  }

  isAlive(): boolean {
    if (process.platform === 'win32') return false;
    return [...this.#groups].some((group) => signalGroup(group, 0)) && this.#refresh();
  }

  /** Finds the descendants' groups, and forgets empty ones, whose numbers may be used again. */
  #refresh(): boolean {
    const all = livingProcesses();
    if (all.length === 0) return true;
    const members = new Set(all.filter(({ group }) => this.#groups.has(group)));
    for (const member of members) {
      for (const other of all) if (other.parent === member.pid) members.add(other);
    }
    this.#groups = new Set([...members].map(({ group }) => group));
    return members.size > 0;
  }
}
