import { runInThisContext } from 'node:vm';

const outside = runInThisContext('globalThis') as typeof globalThis;

/**
 * Whether `setImmediate` is faked for what `loadOutsideSandbox` loads: vitest and node:test have no sandbox.
 * vitest's fake has a `clock`, and Node's is a bound private method. A tracer's wrapper is neither.
 */
export function areLibrariesTimersFaked(): boolean {
  const { setImmediate } = outside;
  return 'clock' in setImmediate || setImmediate.name.startsWith('bound #');
}
