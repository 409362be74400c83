import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { entryFile } from '@rehearsal/support';

// A shell starts in a millisecond, and Node only if there is work. Each line is the whole list of groups.
// The loop is for when the build has been deleted since.
const SCRIPT = `
while read -r line; do left=$line; done
[ -z "$left" ] || "$@" $left || for group in $left; do kill -s KILL -- "-$group"; done`;

/**
 * Ends the processes of an owner that died without stopping them, even by SIGKILL: the kernel then closes the pipe
 * that the watchdog reads. It runs only while it has something to guard. Share one between an owner's processes.
 */
export class Watchdog {
  readonly #leaders = new Set<number>();
  #pipe: Socket | undefined;

  /** Returns a function to call once the group has ended. */
  guard(leader: number): () => void {
    // Windows ends a process's children with it.
    if (process.platform === 'win32') return () => undefined;
    this.#leaders.add(leader);
    this.#tell();
    return () => {
      if (this.#leaders.delete(leader)) this.#tell();
    };
  }

  #tell(): void {
    this.#pipe ??= this.#start();
    this.#pipe.write(`${[...this.#leaders].join(' ')}\n`);
    if (this.#leaders.size > 0) return;
    this.#pipe.end();
    this.#pipe = undefined;
  }

  #start(): Socket {
    const child = spawn('/bin/sh', ['-c', SCRIPT, 'watchdog', process.execPath, entryFile('end-processes')], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      cwd: '/',
      env: { PATH: process.env.PATH },
    });
    // Without a shell there is no watchdog, but an orderly stop still works.
    child.on('error', () => undefined).unref();
    return (child.stdin as Socket).on('error', () => undefined).unref();
  }
}
