import { rm } from 'node:fs/promises';
import { Redactor } from '@rehearsal/core';
import { LocalProcess } from '@rehearsal/deployers';
import { clock, makeTemporaryFolder } from '@rehearsal/support';
import type { Launch, RunnerCommand } from '../runners/runner-command';
import { Mailbox, MUTATION_VARIABLE, type Note, type Order } from './mailbox';

const LINES_SHOWN = 30;

export interface Job extends Omit<Order, 'files'>, Launch {
  readonly timeout?: number | undefined;
}

export interface Outcome {
  readonly notes: readonly Note[];
  readonly ending: 'exited' | 'timed-out' | 'stopped';
  /** The end of what it printed. */
  readonly output: string;
}

/** Runs the project's own test runner, with its own configuration, in a process that leaves nothing behind. */
export class SuiteRunner {
  constructor(
    private readonly command: RunnerCommand,
    private readonly signal: AbortSignal | undefined,
  ) {}

  get name(): string {
    return this.command.name;
  }

  async run(job: Job): Promise<Outcome> {
    const folder = makeTemporaryFolder('mutate');
    try {
      const mailbox = new Mailbox(folder);
      mailbox.writeOrder({ files: job.selection?.files, mutant: job.mutant, find: job.find });
      const ended = await this.#execute(this.command.argumentsFor(job, folder), folder, job.timeout);
      return { ...ended, notes: mailbox.readNotes() };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #execute(
    words: string[],
    folder: string,
    timeout: number | undefined,
  ): Promise<Omit<Outcome, 'notes'>> {
    const { signal } = this;
    if (signal?.aborted) return { ending: 'stopped', output: '' };
    let end: (ending: Outcome['ending']) => void = () => undefined;
    const ended = new Promise<Outcome['ending']>((resolve) => (end = resolve));
    const runner = new LocalProcess({
      name: this.name,
      command: [process.execPath, ...words],
      env: { [MUTATION_VARIABLE]: folder, FORCE_COLOR: '0' },
      onDeath: () => end('exited'),
    });
    const stop = (): void => end('stopped');
    signal?.addEventListener('abort', stop);
    const cancel = timeout === undefined ? undefined : clock.after(timeout, () => end('timed-out'));
    await runner.start().catch(() => end('exited'));
    const ending = await ended;
    cancel?.();
    signal?.removeEventListener('abort', stop);
    await runner.stop();
    const lines = runner.output.slice(-LINES_SHOWN).map(({ text }) => text);
    return { ending, output: new Redactor().text(lines.join('\n')).trim() };
  }
}
