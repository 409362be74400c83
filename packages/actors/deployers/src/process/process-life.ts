import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { clock, codeOf, messageOf } from '@rehearsal/support';
import type { OutputTail } from './output-tail';
import { ProcessTree } from './process-tree';
import type { Watchdog } from './watchdog';

const POLL = 10;
const LAST_WORDS = 250;

export interface Command {
  /** The program and its arguments. */
  readonly command: readonly string[];
  /** Added to this process's environment; `undefined` removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly cwd?: string | undefined;
}

function whyNotStarted(error: unknown, program: string, cwd: string | undefined): string {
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
  readonly #child: ChildProcess;
  readonly #tree: ProcessTree | undefined;

  constructor({ command, env, cwd }: Command, output: OutputTail, watchdog: Watchdog) {
    const [program = '', ...args] = command;
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    this.#tree = child.pid === undefined ? undefined : new ProcessTree(child.pid);
    const release = child.pid === undefined ? undefined : watchdog.guard(child.pid);
    output.follow(child.stdout, 'stdout');
    output.follow(child.stderr, 'stderr');
    const closed = new Promise((resolve) => child.once('close', resolve));
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(`could not be started: ${whyNotStarted(error, program, cwd)}`));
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
    return this.#child.pid;
  }

  /** Sends SIGTERM, and SIGKILL after `grace` ms; with no grace, only that. */
  async end(grace: number): Promise<void> {
    if (!this.hasExited) {
      this.isDismissed = true;
      this.#tree?.signal(grace > 0 ? 'SIGTERM' : 'SIGKILL');
    }
    const cancel = clock.after(grace, () => this.#tree?.signal('SIGKILL'));
    await this.ended;
    cancel();
  }

  async #clearUp(closed: Promise<unknown>): Promise<void> {
    // Under a wrapper such as npm, the real service may still be using its time of grace.
    if (!this.isDismissed && this.#tree?.isAlive()) this.#tree.signal('SIGKILL');
    while (this.#tree?.isAlive()) await clock.sleep(POLL);
    // A daemon that cut all ties could hold the pipes open for ever.
    const cancel = clock.after(LAST_WORDS, () => {
      this.#child.stdout?.destroy();
      this.#child.stderr?.destroy();
    });
    await closed;
    cancel();
  }
}
