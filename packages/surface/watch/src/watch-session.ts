import path from 'node:path';
import { clock } from '@rehearsal/support';
import { ChangeJudge, type Moment } from './change-judge';
import { statsOf } from './file-kinds';
import type { Territory } from './territory';
import { TreeWatcher } from './tree-watcher';

/** One save is several events, and one checkout many saves. */
const QUIET = 60;
const AFTERMATH = 300;

export interface SessionOptions {
  /** Called between runs only. */
  readonly rerun: (changed: string[]) => void;
  /** Whether the runner watches this file itself, and tells `notice` of it. */
  readonly isReported?: (file: string) => boolean;
}

function warn(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Watches a territory, and asks for a run when somebody has changed it. What is saved during a run waits for its end. */
export class WatchSession {
  readonly #tree: TreeWatcher;
  readonly #judge = new ChangeJudge((file) =>
    warn(
      `${path.relative('', file)} changes in every run, so Rehearsal takes it for the run's output. ` +
        'Save it between runs to rerun the tests.',
    ),
  );
  readonly #noticed = new Map<string, number>();
  #run = 0;
  #isRunning = false;
  #began = 0;
  #ended = 0;
  #cancel: (() => void) | undefined;

  constructor(
    private readonly territory: Territory,
    private readonly options: SessionOptions,
  ) {
    const onChange = (file: string): void => {
      if (!options.isReported?.(file)) this.notice(file);
    };
    this.#tree = new TreeWatcher(territory.skips, onChange, warn);
    this.#watch(territory.folders);
  }

  notice(file: string): void {
    if (this.territory.skips(file)) return;
    if (!this.#noticed.has(file)) this.#noticed.set(file, Date.now());
    this.#schedule();
  }

  runBegan(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    this.#began = Date.now();
    this.#run++;
  }

  runEnded(): void {
    this.#isRunning = false;
    this.#ended = Date.now();
    this.#schedule();
  }

  close(): void {
    this.#cancel?.();
    this.#tree.close();
  }

  #watch(folders: readonly string[]): void {
    for (const folder of folders) this.#judge.know(this.#tree.add(folder));
  }

  #schedule(): void {
    this.#cancel?.();
    this.#cancel = clock.after(QUIET, () => this.#decide(), { keepAlive: false });
  }

  #momentOf(file: string, heard: number): Moment {
    const time = statsOf(file)?.ctimeMs ?? heard;
    if (time < this.#began || time > this.#ended + AFTERMATH) return 'between';
    const wasHeardDuring = heard >= this.#began && heard <= this.#ended;
    return time <= this.#ended || wasHeardDuring ? 'during' : 'just-after';
  }

  #decide(): void {
    if (this.#isRunning) return;
    const noticed = [...this.#noticed];
    this.#noticed.clear();
    const changed = noticed
      .filter(([file, heard]) => this.#judge.callsForRun(file, this.#momentOf(file, heard), this.#run))
      .map(([file]) => file);
    this.#watch(changed.flatMap((file) => this.territory.widenBy(file)));
    if (changed.length > 0) this.options.rerun(changed);
  }
}
