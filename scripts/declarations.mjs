import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const types = path.join(root, 'dist/types');

/** Emits the declarations, with workspace names turned into relative paths that every consumer resolves. */
export function emitDeclarations() {
  rmSync(types, { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve('typescript/lib/tsc.js');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { cwd: root, stdio: 'inherit' });
  for (const name of readdirSync(types, { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const file = path.join(types, name);
    const up = path.relative(path.dirname(file), types).split(path.sep).join('/');
    const text = readFileSync(file, 'utf8').replace(/(['"])@rehearsal\/([\w-]+)\1/g, `'${up}/$2/src/index'`);
    writeFileSync(file, text);
  }
}
