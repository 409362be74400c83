import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { PACKAGES } from './layers.mjs';

const root = path.resolve(import.meta.dirname, '..');
const types = path.join(root, 'dist/types');

/** A consumer's tsconfig need not name these. */
const AMBIENT = '/// <reference types="node" />\n/// <reference lib="esnext.disposable" />\n';

function layerOf(sibling) {
  return PACKAGES.find(({ name }) => name === sibling).layer;
}

/** stripInternal removes a declaration, but not the index's export of it. */
function withoutStrippedExports(text, folder) {
  return text.replace(
    /^(export (?:type )?\{)([^}]*)(\} from '(\.[^']*)';)/gm,
    (_, start, names, end, from) => {
      const target = readFileSync(path.join(folder, `${from}.d.ts`), 'utf8');
      const isThere = (name) =>
        new RegExp(`^export .*\\b${/(?:type )?(\w*)/.exec(name.trim())[1]}\\b`, 'm').test(target);
      return start + names.split(',').filter(isThere).join(',') + end;
    },
  );
}

/** Those of an ES module must be one too: from CommonJS, they would not extend vitest's types. */
function convertModules() {
  const { exports } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
  for (const { types: name } of Object.values(exports).filter((entry) => entry.types?.endsWith('.d.mts'))) {
    const file = path.join(root, name);
    renameSync(file.replace(/mts$/, 'ts'), file);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(from '\.[^']*)'/g, "$1.js'"));
  }
}

/** Emits the declarations, with workspace names turned into relative paths that every consumer resolves. */
export function emitDeclarations() {
  rmSync(types, { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve('typescript/lib/tsc.js');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { cwd: root, stdio: 'inherit' });
  for (const name of readdirSync(types, { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const file = path.join(types, name);
    const up = path.relative(path.dirname(file), types).split(path.sep).join('/');
    const text = readFileSync(file, 'utf8').replace(
      /['"]@rehearsal\/([\w-]+)['"]/g,
      (_, sibling) => `'${up}/${layerOf(sibling)}/${sibling}/src/index'`,
    );
    const isIndex = path.basename(name) === 'index.d.ts';
    writeFileSync(file, isIndex ? AMBIENT + withoutStrippedExports(text, path.dirname(file)) : text);
  }
  convertModules();
}
