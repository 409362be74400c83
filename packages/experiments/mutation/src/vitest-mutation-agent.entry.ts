import path from 'node:path';
import type { RunnerTask } from 'vitest';
import { awaitActors } from './runners/await-actors';

// Under `rehearsal mutate`, vitest runs this before each test file and before the project's own set-up files.

/** This file is CommonJS, which cannot load vitest, and the test need not import our entry point for it. */
interface WorkerScope {
  readonly __vitest_worker__: { readonly filepath?: string; readonly current?: RunnerTask };
}

function nameOf({ name, suite }: RunnerTask): string {
  return suite ? `${nameOf(suite)} ${name}` : name;
}

awaitActors(() => {
  const { filepath, current } = (globalThis as unknown as WorkerScope).__vitest_worker__;
  if (filepath === undefined) return undefined;
  const isKnown = current?.type === 'test' && !current.concurrent;
  return { file: path.normalize(filepath), name: isKnown ? nameOf(current) : undefined };
});
