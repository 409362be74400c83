import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { ROOT } from './consumer';

const IMPORT =
  /(?:\bfrom |^import |(?<!\{)\b(?:require|import|loadDependency|loadOutsideSandbox)\d*\)?\()['"]([@\w][\w@/.:-]*)['"]/gm;
const CODE_BLOCK = /^ *```(\w*).*\n([^]*?)^ *```$/gm;
const LINK = /\]\(([^)\s#]+)[^)]*\)|\b(?:src|href)="([^"#]+)/g;
const PATH =
  /(?<![\w./@-])(?:(?:docs|examples|schemas|packages|scripts|test|\.ci)\/[\w./-]*|CONTRIBUTING\.md)/g;

/** jest makes the first up, and k6 the second, for the script that we write it. */
const PROVIDED = ['@jest/globals', 'k6'];

function packagesIn(code: string): string[] {
  const names = [...code.matchAll(IMPORT)]
    .map(([, name = '']) => name)
    .filter((name) => !isBuiltin(name) && !name.endsWith('.proto'));
  const packages = names.map((name) => name.split('/', name.startsWith('@') ? 2 : 1).join('/'));
  return [...new Set(packages)].filter((name) => name !== 'choreo-rehearsal');
}

/** What an installed copy of the package holds. Each check lists its findings as `file: name`. */
export class ShippedFiles {
  readonly names: string[];

  constructor(private readonly folder: string) {
    this.names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
      (name) => !name.startsWith('node_modules') && statSync(path.join(folder, name)).isFile(),
    );
  }

  undeclaredImports(): string[] {
    const { dependencies, peerDependencies } = JSON.parse(this.#read('package.json')) as Record<
      string,
      object
    >;
    const declared = [...Object.keys({ ...dependencies, ...peerDependencies }), ...PROVIDED];
    return this.#findIn(/^dist\/.*\.m?js$/, (text) =>
      packagesIn(text).filter((name) => !declared.includes(name)),
    );
  }

  /** A sample for vitest is for those who have it. */
  unannouncedImports(): string[] {
    return this.#findIn(/\.md$/, (text) => {
      const commands = [...text.matchAll(/npm\s+install\s+([^`]*)/g)];
      const installed = commands.flatMap(([, words = '']) => words.split(/\s+|(?<=\w)@/));
      return [...text.matchAll(CODE_BLOCK)]
        .filter(([, language = '']) => /^[cm]?[jt]s$|script$/.test(language))
        .flatMap(([, , code = '']) => packagesIn(code))
        .filter((name) => !installed.includes(name) && name !== 'vitest');
    });
  }

  /** A path that the repository lacks too is one in the reader's project, unless it leads into our own folders. */
  missingFiles(): string[] {
    const isOurs = (file: string): boolean =>
      /^(docs|examples|schemas)\//.test(file) ||
      (/[^/]\/[^/]|\.md$/.test(file) && existsSync(path.join(ROOT, file)));
    return this.#findIn(/\.md$/, (text, page) => {
      const links = [...text.replace(CODE_BLOCK, '').matchAll(LINK)]
        .map(([, target, attribute]) => target ?? attribute ?? '')
        .filter((target) => !/^\w+:/.test(target))
        .map((target) => path.join(path.dirname(page), decodeURI(target)));
      const cited = [...text.replace(LINK, '').matchAll(PATH)].map(([file]) => file.replace(/\.$/, ''));
      return [...links, ...cited.filter(isOurs)].filter((file) => !existsSync(path.join(this.folder, file)));
    });
  }

  #findIn(kind: RegExp, find: (text: string, name: string) => string[]): string[] {
    const names = this.names.filter((name) => kind.test(name));
    expect(names).not.toEqual([]);
    return names.flatMap((name) =>
      [...new Set(find(this.#read(name), name))].map((one) => `${name}: ${one}`),
    );
  }

  #read(name: string): string {
    return readFileSync(path.join(this.folder, name), 'utf8');
  }
}
