import type { Rig, Version } from './rig';
import { COLUMN_NAMES, type Column, type ColumnName, type Trial } from './trials';

/** For each column and mutant. The published experiment had 30 tests of money transfer. */
export const EXECUTIONS = 30;

/** A trial, with the code that it reaches in the unmodified system. */
interface Entry {
  readonly trial: Trial;
  readonly code: ReadonlySet<string>;
}

export type Kills = Readonly<Record<ColumnName, boolean>>;

/** The three columns, each with as many trials as fit in the same number of executions. */
export class Contest {
  private constructor(
    private readonly rig: Rig,
    private readonly entries: Readonly<Record<ColumnName, readonly Entry[]>>,
  ) {}

  static async prepare(rig: Rig, columns: Readonly<Record<ColumnName, Column>>): Promise<Contest> {
    const entries: Record<ColumnName, Entry[]> = { oracle: [], seven: [], all: [] };
    const { mutantSwitch } = rig;
    for (const name of COLUMN_NAMES) {
      for (let index = 0, spent = 0; spent < EXECUTIONS; index++) {
        const trial = columns[name](index);
        mutantSwitch.takeCovered();
        const { alarm, executions } = await trial.attempt();
        if (alarm !== undefined) throw new Error(`The unmodified system fails ${trial.name}:\n${alarm}`);
        spent += executions;
        if (spent <= EXECUTIONS) entries[name].push({ trial, code: mutantSwitch.takeCovered() });
      }
    }
    return new Contest(rig, entries);
  }

  /** Undefined if the version does not start. */
  judge(version: Version): Promise<Kills | undefined> {
    return this.rig.as(version, async () => {
      const failed = new Map<string, boolean>();
      const kills = { oracle: false, seven: false, all: false };
      for (const name of COLUMN_NAMES) {
        for (const { trial } of this.entries[name].filter((entry) => this.#reaches(entry, version))) {
          if (!failed.has(trial.name)) failed.set(trial.name, (await trial.attempt()).alarm !== undefined);
          if ((kills[name] = failed.get(trial.name) ?? false)) break;
        }
      }
      return kills;
    });
  }

  /** A trial that never reaches the fault runs as on the unmodified system, so it can be left out. */
  #reaches(entry: Entry, { code, messages }: Version): boolean {
    const runsCode = code !== undefined && (this.rig.atStart.has(code.id) || entry.code.has(code.id));
    return runsCode || messages.length > 0;
  }
}
