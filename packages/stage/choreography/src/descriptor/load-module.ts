import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import type * as Jiti from 'jiti';
import { entryFile, loadDependency } from '@rehearsal/support';

const JAVASCRIPT = /\.[cm]?js$/;

/** jest does in its sandbox, and tsx and ts-node by a hook. Their copy of a module is then the one that the test has. */
function hostCompiles(): boolean {
  return runInThisContext('process') !== process || '.ts' in createRequire(__filename).extensions;
}

function isJavaScript(file: string): boolean {
  try {
    return JAVASCRIPT.test(createRequire(__filename).resolve(file));
  } catch {
    return false;
  }
}

/** Loads a user's JavaScript or TypeScript. Node's own reading of TypeScript knows no enums and no import without an extension. */
export function loadModule(file: string): unknown {
  if (hostCompiles() || isJavaScript(file)) return loadDependency(file);
  const { createJiti } = loadDependency<typeof Jiti>('jiti');
  // The copy that runs, wherever it is installed, so that the module's classes are the run's.
  const virtualModules = { 'choreo-rehearsal': loadDependency(entryFile('main')) };
  const load = createJiti(file, { fsCache: false, tsconfigPaths: true, virtualModules });
  return load(file);
}
