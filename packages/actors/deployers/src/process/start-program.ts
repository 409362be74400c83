import { spawn, type ChildProcessByStdio } from 'node:child_process';
import type { Readable } from 'node:stream';
import { loadDependency } from '@rehearsal/support';

type Environment = Readonly<Record<string, string | undefined>>;

export interface Command {
  /** The program and its arguments. */
  readonly command: readonly string[];
  /** Added to this process's environment; `undefined` removes a variable. */
  readonly env?: Environment | undefined;
  readonly cwd?: string | undefined;
}

export const IS_WINDOWS = process.platform === 'win32';

/** On Windows, `PATH` takes the place of `Path`. */
function environmentWith(added: Environment): Environment {
  const replaced = new Set(IS_WINDOWS ? Object.keys(added).map((name) => name.toUpperCase()) : []);
  const kept = Object.entries(process.env).filter(([name]) => !replaced.has(name.toUpperCase()));
  return { ...Object.fromEntries(kept), ...added };
}

/** On Windows, `npm` and `mvn` are batch files. Only cmd.exe runs those, and cross-spawn keeps it from reading the arguments. */
export function startProgram({
  command,
  env = {},
  cwd,
}: Command): ChildProcessByStdio<null, Readable, Readable> {
  const [program = '', ...args] = command;
  const start = IS_WINDOWS ? loadDependency<typeof spawn>('cross-spawn') : spawn;
  return start(program, args, {
    cwd,
    env: environmentWith(env),
    detached: !IS_WINDOWS,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}
