import { UsageError } from '@rehearsal/support';

type EntryPoint = 'jest' | 'vitest' | 'node-test';

/** By its globals, since a child process inherits its variables. */
export function runnerAround(): EntryPoint | undefined {
  if ('__vitest_worker__' in globalThis) return 'vitest';
  const symbols = Object.getOwnPropertySymbols(globalThis);
  return symbols.some(({ description }) => description === 'JEST_STATE_SYMBOL') ? 'jest' : undefined;
}

/** With another runner's hooks, a run would never start, or a lost `await` would pass. */
export function refuseOtherRunner(imported: EntryPoint): void {
  const runner = runnerAround();
  if (runner === undefined || runner === imported) return;
  throw new UsageError(
    `This file runs under ${runner}, but imports choreo-rehearsal/${imported}. Import choreo-rehearsal/${runner} instead.`,
  );
}
