import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { MutantSwitch } from './mutant-switch';

export const ROOT = path.resolve(__dirname, '../../..');

export interface CodeMutant {
  /** Stryker's, which holds only for the same list of files. */
  readonly id: string;
  /** From the repository's root. */
  readonly file: string;
  readonly line: number;
  readonly mutator: string;
  readonly original: string;
  readonly replacement: string;
}

/** One copy of a service's code, with a switch of its own. */
export interface LoadedService<Exports> {
  readonly exports: Exports;
  readonly mutantSwitch: MutantSwitch;
}

export interface MutatedCode {
  readonly mutants: readonly CodeMutant[];
  /**
   * Evaluates an entry, such as examples/matrix/services/matrix.ts, afresh. A mutant in code that runs as the module
   * loads has to be active by then. Several services may share a switch.
   */
  load<Exports>(entry: string, mutantSwitch?: MutantSwitch): LoadedService<Exports>;
}

const oneLine = (code: string): string => code.replace(/\s+/g, ' ');

/** Stryker's instrumenter is an ES module, and only wants somewhere to log. */
async function instrument(
  files: readonly string[],
): Promise<{ code: Map<string, string>; mutants: CodeMutant[] }> {
  const { Instrumenter } = await import('@stryker-mutator/instrumenter');
  const silence = new Proxy({}, { get: () => () => false }) as ConstructorParameters<typeof Instrumenter>[0];
  const sources = new Map(
    files.map((file) => [path.join(ROOT, file), readFileSync(path.join(ROOT, file), 'utf8')]),
  );
  const result = await new Instrumenter(silence).instrument(
    [...sources].map(([name, content]) => ({ name, content, mutate: true })),
    { plugins: null, excludedMutations: [], ignorers: [] },
  );
  const mutants = result.mutants.map(
    ({ id, fileName, location: { start, end }, mutatorName, replacement }) => {
      const lines = (sources.get(fileName) ?? '').split('\n').slice(start.line, end.line + 1);
      const original = lines
        .with(-1, lines.at(-1)?.slice(0, end.column) ?? '')
        .join('\n')
        .slice(start.column);
      const place = { file: path.relative(ROOT, fileName), line: start.line + 1 };
      return {
        id,
        ...place,
        mutator: mutatorName,
        original: oneLine(original),
        replacement: oneLine(replacement),
      };
    },
  );
  return { code: new Map(result.files.map(({ name, content }) => [name, content])), mutants };
}

async function bundle(entry: string, code: ReadonlyMap<string, string>): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [path.join(ROOT, entry)],
    ...{
      bundle: true,
      write: false,
      packages: 'external',
      platform: 'node',
      format: 'cjs',
      target: 'node20',
    },
    // Compiled code cannot run import().
    supported: { 'dynamic-import': false },
    logLevel: 'error',
    plugins: [
      {
        name: 'instrumented',
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, ({ path: file }) =>
            code.has(file) ? { contents: code.get(file), loader: 'ts' } : undefined,
          ),
      },
    ],
  });
  return outputFiles.map(({ text }) => text).join('');
}

/** Puts all of Stryker's mutants of `files` into the entries' code at once, each behind a switch. Nothing is written. */
export async function mutateCode(entries: readonly string[], files: readonly string[]): Promise<MutatedCode> {
  const { code, mutants } = await instrument(files);
  const bundles = new Map<string, string>();
  for (const entry of entries) bundles.set(entry, await bundle(entry, code));
  return {
    mutants,
    load<Exports>(entry: string, mutantSwitch = new MutantSwitch()) {
      const text = bundles.get(entry);
      if (text === undefined) throw new Error(`${entry} is not one of ${entries.join(', ')}.`);
      // Where the ordinary build puts it, so that it finds its contracts.
      const folder = path.join(ROOT, entry, '../../dist');
      const module = { exports: {} };
      // Stryker's code looks for its switch on globalThis, so each copy is given its own.
      const scope = {
        module,
        require: createRequire(`${folder}/`),
        __dirname: folder,
        globalThis: { Math, __stryker__: mutantSwitch },
      };
      Reflect.apply(compileFunction(text, Object.keys(scope)), undefined, Object.values(scope));
      return { exports: module.exports as Exports, mutantSwitch };
    },
  };
}

export function describeMutant({ file, line, original, replacement }: CodeMutant): string {
  const cut = (code: string): string => (code.length > 70 ? `${code.slice(0, 67)}...` : code);
  return `${path.basename(file)}:${line}  ${cut(original)}  ->  ${cut(replacement)}`;
}
