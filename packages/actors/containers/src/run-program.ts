import { spawn } from 'node:child_process';
import type { Watchdog } from '@rehearsal/deployers';
import { clock, codeOf, messageOf } from '@rehearsal/support';

const KEPT = 20_000;

export interface Outcome {
  readonly isSuccess: boolean;
  /** Whether there is no such program. */
  readonly isMissing: boolean;
  readonly stdout: string;
  /** The end of both streams. */
  readonly output: string;
}

export interface ProgramOptions {
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal | undefined;
  readonly watchdog?: Watchdog | undefined;
}

/** Runs an engine's or Compose's command to its end. It never rejects. */
export function runProgram(
  [program = '', ...args]: readonly string[],
  { env, signal, watchdog }: ProgramOptions = {},
): Promise<Outcome> {
  let stdout = '';
  let output = '';
  if (signal?.aborted) return Promise.resolve({ isSuccess: false, isMissing: false, stdout, output });
  // In a group of its own, so that Ctrl-C does not end a removal halfway.
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    detached,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const { pid } = child;
  const release = pid === undefined ? undefined : watchdog?.guard({ pid, began: clock.now() });
  const hear = (text: string): void => void (output = (output + text).slice(-KEPT));
  child.stdout.setEncoding('utf8').on('data', (text: string) => hear(((stdout += text), text)));
  child.stderr.setEncoding('utf8').on('data', hear);
  const abort = (): void => {
    try {
      if (pid !== undefined) process.kill(detached ? -pid : pid, 'SIGKILL');
    } catch {
      // It has ended meanwhile.
    }
    child.stdout.destroy();
    child.stderr.destroy();
  };
  signal?.addEventListener('abort', abort);
  return new Promise((resolve) => {
    let isMissing = false;
    child.on('error', (error) => {
      isMissing = codeOf(error) === 'ENOENT';
      hear(messageOf(error));
    });
    child.once('close', (code) => {
      signal?.removeEventListener('abort', abort);
      release?.();
      resolve({ isSuccess: code === 0, isMissing, stdout, output: output.trim() });
    });
  });
}
