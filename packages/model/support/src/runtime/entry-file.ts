import path from 'node:path';

/** Where `src/<name>.entry.ts` was built to. Unit tests run on the source, but a worker always needs the build. */
export function entryFile(name: string): string {
  const folder = __filename.endsWith('.ts') ? path.join(__dirname, '../../../../../dist') : __dirname;
  return path.join(folder, `${name}.js`);
}
