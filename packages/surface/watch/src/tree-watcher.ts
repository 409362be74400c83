import { watch, type FSWatcher } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from '@rehearsal/support';
import { isInside, statsOf } from './file-kinds';
import { listFiles } from './list-files';

/** Watches folder by folder, since Node's recursive watcher on Linux cannot be kept out of node_modules. */
export class TreeWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  #hasWarned = false;

  constructor(
    private readonly skips: (file: string) => boolean,
    private readonly onChange: (file: string) => void,
    private readonly warn: (text: string) => void,
  ) {}

  /** Gives the files that are there now. */
  add(top: string): string[] {
    return [...listFiles(top, this.skips, (folder) => this.#watch(folder))];
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watch(folder: string): void {
    if (this.#watchers.has(folder)) return;
    try {
      const isFolder = statsOf(folder)?.isFile() !== true;
      const watcher = watch(folder, { persistent: false }, (event, name) =>
        this.#notice(isFolder ? path.join(folder, name ?? '') : folder, event),
      );
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#forget(folder)),
      );
    } catch (error) {
      if (this.#hasWarned || ['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')) return;
      this.#hasWarned = true;
      this.warn(`Rehearsal cannot watch ${folder}, so a change there reruns no test: ${messageOf(error)}`);
    }
  }

  #forget(top: string): void {
    for (const [folder, watcher] of this.#watchers) {
      if (!isInside(top, folder)) continue;
      watcher.close();
      this.#watchers.delete(folder);
    }
  }

  #notice(file: string, event: string): void {
    if (this.skips(file)) return;
    // A folder that was removed and made again is another one.
    if (event === 'rename' && this.#watchers.has(file)) this.#forget(file);
    if (!statsOf(file)?.isDirectory()) this.onChange(file);
    else if (event === 'rename') for (const found of this.add(file)) this.onChange(found);
  }
}
