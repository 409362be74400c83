import type { PackageManager } from '../../project/package-manager';
import type { Project } from '../../project/project';

/** What a runner's set-up is made for. */
export interface Setting {
  readonly project: Project;
  readonly manager: PackageManager;
  readonly isTypeScript: boolean;
  /** The test's path, without its ending. */
  readonly stem: string;
}

/** How a test file is written. */
export interface Dialect {
  readonly isTypeScript: boolean;
  /** Whether it runs as an ES module. TypeScript has `import` either way. */
  readonly isModule: boolean;
  /** The module that has `useChoreography`. */
  readonly adapter: string;
  /** The module of each, unless it is a global. */
  readonly sources: { readonly test?: string; readonly expect?: string };
  /** A package of global types that the project's tsconfig.json may not name. */
  readonly globalTypes?: string | undefined;
}

/** All that one runner needs of a project. */
export interface SetUp {
  readonly test: string;
  readonly dialect: Dialect;
  /** The configuration that the project lacks: each file's name and text. */
  readonly files: readonly (readonly [string, string])[];
  /** What to add to the configuration that it has. */
  readonly notes: readonly string[];
  /** As the package manager takes them. */
  readonly packages: readonly string[];
  readonly run: string;
  readonly watch: string;
}

export function hasTsconfig(project: Project): boolean {
  return project.lineage.some((one) => one.has('tsconfig.json'));
}

/** @param types The packages whose globals the tests use. */
export function tsconfigFiles({ project, isTypeScript }: Setting, types: string[]): SetUp['files'] {
  if (!isTypeScript || hasTsconfig(project)) return [];
  const checks = { strict: true, isolatedModules: true, skipLibCheck: true };
  const compilerOptions = { target: 'es2022', module: 'node20', ...checks, types };
  return [['tsconfig.json', `${JSON.stringify({ compilerOptions }, null, 2)}\n`]];
}
