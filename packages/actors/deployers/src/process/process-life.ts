import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { clock, codeOf, messageOf } from '@rehearsal/support';
import { newFamilyMark } from './family-mark';
import type { OutputTail } from './output-tail';
import { ProcessTree } from './process-tree';
import { IS_WINDOWS, startProgram, type Command } from './start-program';
import type { Watchdog } from './watchdog';
import { endRemains, killOnWindows, type Leader } from './windows-tree';

const POLL = 10;
const LAST_WORDS = 250;

function whyNotStarted(error: unknown, { command: [program], cwd }: Command): string {
  if (cwd !== undefined && !existsSync(cwd)) return `its working folder ${cwd} does not exist`;
  if (codeOf(error) === 'ENOENT')
    return `there is no program "${program}". Install it, or give its full path`;
  if (codeOf(error) === 'EACCES') return `"${program}" is not executable`;
  return messageOf(error);
}

/** One run of a command, from its start until it and all its descendants have gone. */
export class ProcessLife {
  /** Resolves to how it ended, such as `exited with code 1`, when its output has been read and nothing is left. */
  readonly ended: Promise<string>;
  /** Whether we asked it to end. */
  isDismissed = false;
  hasExited = false;
  /** Whether its descendants have gone too. */
  isOver = false;
  readonly #child: ChildProcess | undefined;
  readonly #leader: Leader | undefined;
  readonly #tree: ProcessTree | undefined;

  constructor(launch: Command, output: OutputTail, watchdog: Watchdog, endsDaemons = false) {
    const mark = endsDaemons ? newFamilyMark() : undefined;
    const failure = (error: unknown): string => `could not be started: ${whyNotStarted(error, launch)}`;
    let child: ReturnType<typeof startProgram>;
    try {
      child = this.#child = startProgram(mark ? { ...launch, env: { ...launch.env, [mark]: '1' } } : launch);
    } catch (error) {
      this.hasExited = this.isOver = true;
      this.ended = Promise.resolve(failure(error));
      return;
    }
    const leader = (this.#leader =
      child.pid === undefined ? undefined : { pid: child.pid, began: clock.now(), mark });
    this.#tree = leader && !IS_WINDOWS ? new ProcessTree(leader.pid, mark) : undefined;
    const release = leader && watchdog.guard(leader);
    output.follow(child.stdout, 'stdout');
    output.follow(child.stderr, 'stderr');
    const closed = new Promise((resolve) => child.once('close', resolve));
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(failure(error)));
      child.once('exit', (code, signal) =>
        resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
      );
    }).then(async (how) => {
      this.hasExited = true;
      await this.#clearUp(closed);
      this.isOver = true;
      release?.();
      return how;
    });
  }

  get pid(): number | undefined {
    return this.#leader?.pid;
  }

  /** Sends SIGTERM, and SIGKILL after `grace` ms; with no grace, only that. Windows gives no grace. */
  async end(grace: number): Promise<void> {
    if (!this.hasExited) {
      this.isDismissed = true;
      if (IS_WINDOWS && this.#leader) killOnWindows([this.#leader.pid]);
      this.#tree?.signal(grace > 0 ? 'SIGTERM' : 'SIGKILL');
    }
    const cancel = clock.after(grace, () => this.#tree?.signal('SIGKILL'));
    await this.ended;
    cancel();
  }

  async #clearUp(closed: Promise<unknown>): Promise<void> {
    if (IS_WINDOWS && this.#leader && !this.isDismissed) await endRemains([this.#leader]);
    // Under a wrapper such as npm, the real service may still be using its time of grace.
    if (!this.isDismissed && this.#tree?.isAlive()) this.#tree.signal('SIGKILL');
    while (this.#tree?.isAlive()) await clock.sleep(POLL);
    // A daemon that cut all ties could hold the pipes open for ever.
    const cancel = clock.after(LAST_WORDS, () => {
      this.#child?.stdout?.destroy();
      this.#child?.stderr?.destroy();
    });
    await closed;
    cancel();
  }
}
