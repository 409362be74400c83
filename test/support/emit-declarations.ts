import { renameSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const root = path.resolve(__dirname, '../..');

/**
 * Emits the package's declarations as its build does, but without checking the source, which takes far longer.
 * Gives the options of a strict project that has them installed.
 */
export function emitDeclarations(outDir: string): ts.CompilerOptions {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const file = path.join(root, 'tsconfig.build.json');
  const build = ts.getParsedCommandLineOfConfigFile(file, { outDir, noCheck: true }, host)!;
  const { diagnostics } = ts.createProgram(build.fileNames, build.options).emit();
  if (diagnostics.length > 0)
    throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0]!.messageText, '\n'));

  const paths = Object.fromEntries(
    Object.entries(build.options.paths ?? {}).map(([name, sources]) => [
      name,
      sources.map((source) => path.join(outDir, source.replace('./packages/', '').replace(/ts$/, 'd.ts'))),
    ]),
  );
  // Only an ES module extends vitest's types.
  const [script = ''] = paths['choreo-rehearsal/vitest'] ?? [];
  const module = script.replace(/ts$/, 'mts');
  renameSync(script, module);
  writeFileSync(module, readFileSync(module, 'utf8').replace(/(from '\.[^']*)'/g, "$1.js'"));
  const { target, lib, strict, types, noUncheckedIndexedAccess } = build.options;
  return {
    ...{ target, lib, strict, types, noUncheckedIndexedAccess, module: build.options.module },
    paths: { ...paths, 'choreo-rehearsal/vitest': [module] },
    typeRoots: [path.join(root, 'node_modules/@types')],
    skipLibCheck: true,
    noEmit: true,
  };
}
