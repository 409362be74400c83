import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { entryFile } from '@rehearsal/support';
import { IS_WINDOWS } from './start-program';
import type { Leader } from './windows-tree';

// A shell starts in a millisecond, and Node only if there is work. Each line is the whole list of groups.
// The loop is for when the build has been deleted since.
const SCRIPT = `
while read -r line; do left=$line; done
[ -z "$left" ] || "$@" $left || for group in $left; do kill -s KILL -- "-\${group%%@*}"; done`;

/**
 * Ends the processes of an owner that died without stopping them, even by SIGKILL: the kernel then closes the pipe
 * that the watchdog reads. It runs only while it has something to guard. Share one between an owner's processes.
 */
export class Watchdog {
  readonly #leaders = new Set<Leader>();
  #pipe: Socket | undefined;

  /** Returns a function to call once the group has ended. */
  guard(leader: Leader): () => void {
    this.#leaders.add(leader);
    this.#tell();
    return () => {
      if (this.#leaders.delete(leader)) this.#tell();
    };
  }

  #tell(): void {
    this.#pipe ??= this.#start();
    this.#pipe.write(
      `${[...this.#leaders].map(({ pid, began, mark = '' }) => `${pid}@${began}@${mark}`).join(' ')}\n`,
    );
    if (this.#leaders.size > 0) return;
    this.#pipe.end();
    this.#pipe = undefined;
  }

  #start(): Socket {
    const ender = entryFile('end-processes');
    const [program, args, env] = IS_WINDOWS
      ? [process.execPath, [ender], { ...process.env, NODE_OPTIONS: undefined }]
      : ['/bin/sh', ['-c', SCRIPT, 'watchdog', process.execPath, ender], { PATH: process.env.PATH }];
    const child = spawn(program, args, {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      cwd: '/',
      env,
    });
    // Without a shell there is no watchdog, but an orderly stop still works.
    child.on('error', () => undefined).unref();
    return (child.stdin as Socket).on('error', () => undefined).unref();
  }
}
