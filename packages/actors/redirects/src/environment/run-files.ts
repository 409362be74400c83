import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { entryFile, makeTemporaryFolder } from '@rehearsal/support';
import type { Program } from './program';

/** A file that the program's settings name. Runtimes pass over one that is missing, and so do we. */
export function readNamedFile(
  { cwd = '' }: Pick<Program, 'cwd'>,
  file: string | undefined,
): Buffer | undefined {
  try {
    return file ? readFileSync(path.resolve(cwd, file)) : undefined;
  } catch {
    return undefined;
  }
}

/** The files that a run's processes are pointed to. The folder is made when the first is needed. */
export class RunFiles {
  #folder: string | undefined;

  /** A copy, since Python writes its caches beside the source. */
  get pythonFolder(): string {
    const folder = this.#pathOf('python');
    const built = path.join(path.dirname(entryFile('redirect-preload')), 'python');
    if (!existsSync(folder)) cpSync(built, folder, { recursive: true });
    return folder;
  }

  /** Gives the path. The same content is written once, and so never while a process reads it. */
  write(name: string, content: string | Buffer): string {
    const file = this.#pathOf(`${createHash('sha256').update(content).digest('hex').slice(0, 12)}-${name}`);
    if (!existsSync(file)) writeFileSync(file, content);
    return file;
  }

  remove(): void {
    if (this.#folder !== undefined) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
    this.#folder = undefined;
  }

  #pathOf(name: string): string {
    return path.join((this.#folder ??= makeTemporaryFolder('addresses')), name);
  }
}
