import { spawnSync } from 'node:child_process';
import path from 'node:path';

const root = path.resolve(__dirname, '../..');

/** Runs one file inside this package, and gives how many of its tests passed. Throws the output unless all did. */
export function passesUnder(runner: 'vitest' | 'node:test', file: string): number {
  const args =
    runner === 'vitest'
      ? [
          'node_modules/vitest/vitest.mjs',
          'run',
          '--reporter=tap-flat',
          '--testTimeout=60000',
          '--dir',
          path.dirname(file),
          path.basename(file),
        ]
      : ['--import=tsx', '--test', '--test-reporter=tap', file];
  // Our own tsconfig.json would lead tsx to the source.
  const env = { ...process.env, TSX_TSCONFIG_PATH: 'tsconfig.base.json', JEST_WORKER_ID: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    env,
    encoding: 'utf8',
    timeout: 150_000,
  });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout.match(/^ok /gm)?.length ?? 0;
}
