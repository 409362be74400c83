import { rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Redactor } from '@rehearsal/core';
import { LocalProcess } from '@rehearsal/deployers';
import { clock, entryFile, makeTemporaryFolder, UsageError } from '@rehearsal/support';
import { checkJestArguments, narrowedTo } from './jest-arguments';
import { Mailbox, MUTATION_VARIABLE, type Note, type Order } from './mailbox';

const LINES_SHOWN = 30;

/** Without `names`, all the tests of the files. */
export interface Selection {
  readonly files: readonly string[];
  readonly names?: readonly string[] | undefined;
}

export interface JestJob extends Omit<Order, 'agent'> {
  readonly selection?: Selection | undefined;
  /** Whether to stop after the first file that fails. */
  readonly bail?: boolean | undefined;
  readonly timeout?: number | undefined;
}

export interface JestOutcome {
  readonly notes: readonly Note[];
  readonly ending: 'exited' | 'timed-out' | 'stopped';
  /** The end of what it printed. */
  readonly output: string;
}

function findJest(folder: string): { program: string; major: number } {
  const require = createRequire(path.join(folder, 'package.json'));
  try {
    const { version } = require('jest/package.json') as { version: string };
    return { program: require.resolve('jest/bin/jest'), major: parseInt(version) };
  } catch (error) {
    throw new UsageError(
      `jest is not installed in ${folder}. Run this in the project whose tests are meant.`,
      { cause: error },
    );
  }
}

/** Runs the project's own jest, with its own configuration, in a process that leaves nothing behind. */
export class JestRunner {
  readonly #jest: { program: string; major: number };

  constructor(
    private readonly words: readonly string[],
    private readonly agent: string,
    private readonly signal: AbortSignal | undefined,
  ) {
    checkJestArguments(words);
    this.#jest = findJest(process.cwd());
  }

  async run(job: JestJob): Promise<JestOutcome> {
    const folder = makeTemporaryFolder('mutate');
    try {
      const mailbox = new Mailbox(folder);
      mailbox.writeOrder({ agent: this.agent, mutant: job.mutant, find: job.find });
      const ended = await this.#execute(await this.#argumentsFor(job, folder), folder, job.timeout);
      return { ...ended, notes: mailbox.readNotes() };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #argumentsFor({ selection, bail }: JestJob, folder: string): Promise<string[]> {
    // --ci, so that no mutant's message is written into a snapshot.
    const words = [
      ...(selection?.names ? narrowedTo(this.words, selection.names) : this.words),
      ...['--ci', '--coverage=false', '--forceExit', `--reporters=${entryFile('mutation-reporter')}`],
      ...(bail && !this.words.some((word) => /^(-b|--bail)\b/.test(word)) ? ['--bail=1'] : []),
    ];
    if (selection === undefined) return words;
    // A filter, since jest would add paths of ours to the user's patterns instead of narrowing them.
    const filtered = selection.files.map((test) => (this.#jest.major < 30 ? { test } : test));
    const filter = path.join(folder, 'filter.cjs');
    await writeFile(filter, `module.exports = () => (${JSON.stringify({ filtered })});\n`);
    return [...words, `--filter=${filter}`];
  }

  async #execute(
    words: string[],
    folder: string,
    timeout: number | undefined,
  ): Promise<Omit<JestOutcome, 'notes'>> {
    const { signal } = this;
    if (signal?.aborted) return { ending: 'stopped', output: '' };
    let end: (ending: JestOutcome['ending']) => void = () => undefined;
    const ended = new Promise<JestOutcome['ending']>((resolve) => (end = resolve));
    const jest = new LocalProcess({
      name: 'jest',
      command: [process.execPath, this.#jest.program, ...words],
      env: { [MUTATION_VARIABLE]: folder, FORCE_COLOR: '0' },
      onDeath: () => end('exited'),
    });
    const stop = (): void => end('stopped');
    signal?.addEventListener('abort', stop);
    const cancel = timeout === undefined ? undefined : clock.after(timeout, () => end('timed-out'));
    await jest.start().catch(() => end('exited'));
    const ending = await ended;
    cancel?.();
    signal?.removeEventListener('abort', stop);
    await jest.stop();
    const lines = jest.output.slice(-LINES_SHOWN).map(({ text }) => text);
    return { ending, output: new Redactor().text(lines.join('\n')).trim() };
  }
}
