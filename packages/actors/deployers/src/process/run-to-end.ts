import type { Redactor } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { endOfOutput } from './end-of-output';
import { OutputTail } from './output-tail';
import { ProcessLife } from './process-life';
import type { Command } from './start-program';
import type { Watchdog } from './watchdog';

export interface ErrandOptions extends Command {
  readonly timeout: number;
  readonly watchdog: Watchdog;
  readonly redactor: Redactor;
}

/** Runs a command that is meant to end. Resolves to how it failed, with the end of its output, or to undefined. */
export async function runToEnd(options: ErrandOptions): Promise<string | undefined> {
  const { command, env, timeout, watchdog } = options;
  const redactor = options.redactor.learnLaunch(command, { ...process.env, ...env });
  const output = new OutputTail(() => undefined);
  const life = new ProcessLife(options, output, watchdog);
  const cancel = clock.after(timeout, () => void life.end(0));
  const how = await life.ended;
  cancel();
  if (how === 'exited with code 0') return undefined;
  return `${life.isDismissed ? `did not end within ${timeout} ms` : how}.${endOfOutput(output.lines, redactor)}`;
}
