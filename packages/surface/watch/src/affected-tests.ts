import path from 'node:path';
import { entryFile } from '@rehearsal/support';
import { isCode, isInside, textOf } from './file-kinds';

const SPECIFIER = /\b(?:from|import|require(?:Actual)?|importActual)\s*\(?\s*(['"`])([^'"`\n]+)\1/g;
const OURS = /^choreo-rehearsal(\/|$)/;
const INSTALLED_PACKAGE = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const STARTS_SERVICES =
  /choreograph|enact|LocalProcess|child_process|execa|container|deploy|kubernetes|\bcommand\b/i;

/** A runner's tests, or those of one of its projects. */
export interface Suite {
  readonly tests: readonly string[];
  /** What runs before every test. */
  readonly setUpFiles: readonly string[];
  /** The file that an import means, by the runner's own rules. */
  resolve(specifier: string, importer: string): string | undefined | Promise<string | undefined>;
}

interface Module {
  readonly usesRehearsal: boolean;
  readonly startsServices: boolean;
  readonly imports: readonly string[];
}

async function readModule(file: string, suite: Suite): Promise<Module> {
  const installed = INSTALLED_PACKAGE.exec(file)?.[0];
  if (installed !== undefined || isInside(path.dirname(entryFile('main')), file)) {
    const isKit = /"choreo-rehearsal"\s*:/.test(
      installed ? textOf(path.join(installed, 'package.json')) : '',
    );
    return { usesRehearsal: isKit, startsServices: isKit, imports: [] };
  }
  const text = textOf(file);
  const specifiers = [...new Set([...text.matchAll(SPECIFIER)].map(([, , specifier = '']) => specifier))];
  const others = specifiers.filter((specifier) => !OURS.test(specifier));
  const files = await Promise.all(others.map(async (specifier) => suite.resolve(specifier, file)));
  return {
    usesRehearsal: others.length < specifiers.length,
    startsServices: STARTS_SERVICES.test(text),
    imports: files.filter((found): found is string => found !== undefined && path.isAbsolute(found)),
  };
}

/** The modules that the suite loads, each read once. */
class ModuleGraph {
  readonly #modules = new Map<string, Module>();
  readonly #importers = new Map<string, string[]>();

  static async of(suite: Suite): Promise<ModuleGraph> {
    const graph = new ModuleGraph();
    const files = new Set([...suite.tests, ...suite.setUpFiles]);
    for (const file of files) {
      const module = await readModule(file, suite);
      graph.#modules.set(file, module);
      for (const imported of module.imports) {
        files.add(imported);
        if (!graph.#importers.get(imported)?.push(file)) graph.#importers.set(imported, [file]);
      }
    }
    return graph;
  }

  /** The files that have the trait, or import one that has, however indirectly. */
  reaching(trait: 'usesRehearsal' | 'startsServices'): Set<string> {
    const found = new Set([...this.#modules].filter(([, module]) => module[trait]).map(([file]) => file));
    for (const file of found) for (const importer of this.#importers.get(file) ?? []) found.add(importer);
    return found;
  }
}

/**
 * The tests that may read these files without importing them. Nobody can tell what a command reads, so a test that
 * starts services may read any file. One that only mocks or calls may read any that is not code.
 * Nothing is stored, so nothing can be out of date.
 */
export async function affectedTests(suite: Suite, changed: readonly string[]): Promise<string[]> {
  const tests = new Set(suite.tests);
  const inputs = changed.filter((file) => !tests.has(file));
  if (inputs.length === 0) return [];
  const graph = await ModuleGraph.of(suite);
  const [using, starting] = [graph.reaching('usesRehearsal'), graph.reaching('startsServices')];
  const enacts = (file: string): boolean => using.has(file) && starting.has(file);
  if (suite.setUpFiles.some(enacts)) return [...tests];
  return suite.tests.filter(inputs.every(isCode) ? enacts : (test) => using.has(test));
}
