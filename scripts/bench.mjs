import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

// `npm run bench` runs every test/bench/*.bench.ts, one at a time. `npm run bench -- mock [arguments]` runs one.
const root = path.resolve(import.meta.dirname, '..');
const known = readdirSync(path.join(root, 'test/bench'))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => path.basename(file, '.bench.ts'));
const [chosen, ...benchArguments] = process.argv.slice(2);
if (chosen !== undefined && !known.includes(chosen)) {
  console.error(`There is no benchmark "${chosen}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

await import('./build.mjs');
const tsx = createRequire(import.meta.url).resolve('tsx/cli');
for (const name of chosen === undefined ? known : [chosen]) {
  console.log(`\n# ${name}\n`);
  const program = [tsx, '--tsconfig', 'tsconfig.base.json', '--expose-gc', `test/bench/${name}.bench.ts`];
  const { status } = spawnSync(process.execPath, [...program, ...benchArguments], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
