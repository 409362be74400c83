import type { Worker, WorkerOptions } from 'node:worker_threads';
import { entryFile } from './entry-file';
import { loadDependency } from './load-dependency';

/** Runs `src/<name>.entry.ts` in a thread. */
export function startWorker(name: string, options: WorkerOptions): Worker {
  const threads = loadDependency<typeof import('node:worker_threads')>('node:worker_threads');
  return new threads.Worker(entryFile(name), options);
}
