// Compares the built declarations and the commands with docs/api.txt, or with --write updates that file.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listCommands } from './api/command-listing.mjs';
import { listDeclarations } from './api/declaration-listing.mjs';

const LISTING = 'docs/api.txt';
const HEADER =
  '// The public API, written by `npm run api:write`. docs/reference/exports.md is the guide to it.';

const root = path.resolve(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
// fast-check's API is its own.
const entries = Object.entries(manifest.exports)
  .filter(([subpath, { types }]) => types && subpath !== './fast-check')
  .map(([subpath, { types }]) => [path.posix.join(manifest.name, subpath), path.join(root, types)]);

const { sections, problems } = listDeclarations(Object.fromEntries(entries), path.join(root, 'dist/types'));
const parts = [...sections, listCommands()].flatMap(({ title, blocks }) => [`// ===== ${title}`, ...blocks]);
const listing = `${[HEADER, ...parts].join('\n\n')}\n`;

if (process.argv.includes('--write')) {
  writeFileSync(path.join(root, LISTING), listing);
} else if (listing !== readFileSync(path.join(root, LISTING), 'utf8')) {
  spawnSync('diff', ['-u', LISTING, '-'], { cwd: root, input: listing, stdio: ['pipe', 2, 2] });
  problems.push(`The public API differs from ${LISTING}. If that is meant, run \`npm run api:write\`.`);
}

for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
