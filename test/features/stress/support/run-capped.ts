import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

const ROOT = path.resolve(__dirname, '../../../..');

/** No program may run for longer. jest's own timeout is a little more, so that none is left behind. */
const DEADLINE = 20 * 60_000;
jest.setTimeout(DEADLINE + 10_000);

/**
 * Runs `measure` of test/features/stress/programs/<program>.ts in a process of its own, which is ended if it takes more than
 * `megabytes` of memory, and must end by itself. Prints its figures, and resolves to them.
 */
export async function runCapped<Figures>(program: string, name: string, megabytes: number): Promise<Figures> {
  const flags = ['--expose-gc', `--max-old-space-size=${megabytes}`, '--require', 'tsx/cjs'];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...flags, path.join(__dirname, 'capped-program.ts'), program, name, String(megabytes)],
    {
      cwd: ROOT,
      env: { ...process.env, TSX_TSCONFIG_PATH: 'tsconfig.base.json' },
      timeout: DEADLINE,
      killSignal: 'SIGKILL',
    },
  );
  process.stdout.write(`${program} ${name} ${stdout}`);
  // Node's warning of too many listeners comes this way.
  expect(stderr).toBe('');
  return JSON.parse(stdout) as Figures;
}
