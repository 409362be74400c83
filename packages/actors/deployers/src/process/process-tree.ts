import { bearersOf } from './family-mark';
import { livingProcesses, withDescendants } from './process-table';

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false; // It has ended already.
  }
}

/** A process that leads its own group, with its descendants, even those that began groups of their own. Not for Windows. */
export class ProcessTree {
  #groups: Set<number>;

  /** @param mark Its daemons have this variable. */
  constructor(
    leader: number,
    private readonly mark?: string,
  ) {
    this.#groups = new Set([leader]);
  }

  signal(signal: NodeJS.Signals): void {
    this.#refresh();
    for (const group of this.#groups) signalGroup(group, signal);
  }

  isAlive(): boolean {
    const mayBe = this.mark !== undefined || [...this.#groups].some((group) => signalGroup(group, 0));
    return mayBe && this.#refresh();
  }

  /** Finds the descendants' groups, and forgets empty ones, whose numbers may be used again. */
  #refresh(): boolean {
    const all = livingProcesses();
    if (all.length === 0) return [...this.#groups].some((group) => signalGroup(group, 0));
    const members = withDescendants(
      [...all.filter(({ group = 0 }) => this.#groups.has(group)), ...bearersOf(this.mark, all)],
      all,
    );
    this.#groups = new Set(members.flatMap(({ group }) => group ?? []));
    return members.length > 0;
  }
}
