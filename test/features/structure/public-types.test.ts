import { spawnSync } from 'node:child_process';

test('the public types accept the examples, and refuse misuse', () => {
  const compiler = require.resolve('typescript/lib/tsc.js');
  const { status, stdout } = spawnSync(process.execPath, [compiler, '-p', __dirname], { encoding: 'utf8' });

  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}, 300_000);
