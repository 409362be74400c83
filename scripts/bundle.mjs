import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { PACKAGES } from './layers.mjs';
import { DOORS, LIBRARIES, linkLibraries } from './libraries.mjs';

const root = path.resolve(import.meta.dirname, '..');

const COMMON = {
  absWorkingDir: root,
  bundle: true,
  write: false,
  packages: 'external',
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  tsconfig: 'tsconfig.base.json',
  // A default jest project cannot run import(), so it becomes a late require().
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

function namesIn(folder) {
  return existsSync(path.join(root, folder)) ? readdirSync(path.join(root, folder)) : [];
}

/** A test run that is reading the build never sees half a file. */
function replaceFile(file, text) {
  if (existsSync(file) && readFileSync(file, 'utf8') === text) return;
  mkdirSync(path.dirname(file), { recursive: true });
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(draft, file);
}

async function emit(options) {
  const { outputFiles } = await build({ ...COMMON, ...options });
  for (const { path: file, text } of outputFiles) replaceFile(file, text);
}

export function bundlePackages() {
  copyPython();
  return Promise.all([...LIBRARIES.map(bundleLibrary), bundleEntryPoints(), bundleReportPage()]);
}

/** What a service's Python loads, to be led from the fixed addresses to its edges. */
function copyPython() {
  const folder = 'packages/actors/redirects/python';
  for (const name of namesIn(folder).filter((file) => file.endsWith('.py')))
    replaceFile(path.join(root, 'dist/python', name), readFileSync(path.join(root, folder, name), 'utf8'));
}

function bundleLibrary({ name: library, members }) {
  const contents = members.map(({ name }) => `export * as '${name}' from '@rehearsal/${name}';`).join('\n');
  return emit({
    stdin: { contents, resolveDir: root },
    outfile: `dist/${library}.js`,
    sourcemap: true,
    plugins: [linkLibraries(root, members)],
  });
}

/** A door's index.ts becomes dist/<package>.js, and each src/<name>.entry.ts becomes dist/<name>.js. */
function bundleEntryPoints() {
  const entryPoints = PACKAGES.flatMap(({ name, source }) =>
    namesIn(source)
      .filter((file) => (file === 'index.ts' ? DOORS.includes(name) : file.endsWith('.entry.ts')))
      .map((file) => ({
        in: `${source}/${file}`,
        out: file === 'index.ts' ? name : path.basename(file, '.entry.ts'),
      })),
  );
  const options = { outdir: 'dist', sourcemap: true, plugins: [linkLibraries(root, [], 'systems')] };
  // vitest cannot be required, and Node takes a reporter only from a real default export.
  const isModule = ({ out }) => ['vitest', 'vitest-reporter', 'node-test-reporter'].includes(out);
  return Promise.all([
    emit({ ...options, entryPoints: entryPoints.filter((entry) => !isModule(entry)) }),
    emit({
      ...options,
      entryPoints: entryPoints.filter(isModule),
      format: 'esm',
      outExtension: { '.js': '.mjs' },
      banner: {
        js: "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);",
      },
    }),
  ]);
}

/** The script and the style sheet that every report carries. */
function bundleReportPage() {
  return emit({
    entryPoints: [
      { in: 'packages/surface/report/src/page/main.ts', out: 'report-page' },
      { in: 'packages/surface/report/src/page/styles/index.css', out: 'report-page' },
    ],
    outdir: 'dist',
    platform: 'browser',
    format: 'iife',
    target: 'es2022',
    minify: true,
  });
}

/** Each examples/<example>/services/<name>.ts becomes examples/<example>/dist/<name>.js. */
export async function bundleExamples() {
  const entryPoints = namesIn('examples').flatMap((example) =>
    namesIn(`examples/${example}/services`)
      .filter((file) => file.endsWith('.ts'))
      .map((file) => ({
        in: `examples/${example}/services/${file}`,
        out: `${example}/dist/${path.basename(file, '.ts')}`,
      })),
  );
  await emit({ entryPoints, outdir: 'examples' });
}
