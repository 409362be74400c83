import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';

export const ROOT = path.resolve(__dirname, '../../..');
export const ORDERS_WSDL = 'docs/samples/orders.wsdl';
export const ORDERS_API = 'docs/samples/orders.openapi.yaml';

export interface Ended {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

function launch(
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): { child: ReturnType<typeof spawn>; ended: Promise<Ended> } {
  const child = spawn(process.execPath, ['dist/rehearsal.js', ...args], {
    cwd: ROOT,
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  return { child, ended: once(child, 'close').then(() => ({ code: child.exitCode, ...output })) };
}

/** Runs the built command to its end, from the repository's root. */
export function rehearsal(args: readonly string[], input = '', env: NodeJS.ProcessEnv = {}): Promise<Ended> {
  const { child, ended } = launch(args, env);
  child.stdin?.end(input);
  return ended;
}

/** Runs the built command, and interrupts it as Ctrl-C would once the file `cue` exists. */
export function interrupted(
  cue: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Promise<Ended> {
  const { child, ended } = launch(args, env);
  const watch = setInterval(() => {
    if (!existsSync(cue)) return;
    clearInterval(watch);
    child.kill('SIGINT');
  }, 20);
  return ended.finally(() => clearInterval(watch));
}

/** Runs a command that serves, until its first line. */
export async function serving(
  ...args: string[]
): Promise<{ url: string; ended: Promise<Ended>; stop(signal?: NodeJS.Signals): Promise<Ended> }> {
  const { child, ended } = launch(args);
  const firstLine = once(createInterface(child.stdout as NodeJS.ReadableStream), 'line');
  const started = await Promise.race([firstLine, ended]);
  if (!Array.isArray(started)) throw new Error(`It ended with ${started.code}: ${started.stderr}`);
  return {
    url: String(started[0]),
    ended,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}
