import { affectedTests, changedInGit, type Suite } from '@rehearsal/watch';
import { jestModule } from './jest-module';
import { WatchedProject } from './watched-project';

interface GlobalConfig {
  readonly onlyChanged: boolean;
  readonly changedSince?: string;
  readonly lastCommit: boolean;
  readonly changedFilesWithAncestor: boolean;
  readonly coverageDirectory: string;
}

interface ProjectConfig {
  readonly id: string;
  readonly setupFiles: readonly string[];
  readonly setupFilesAfterEnv: readonly string[];
  readonly globalSetup?: string;
  readonly testEnvironment: string;
  readonly watchPathIgnorePatterns: readonly string[];
}

/** The part of jest's class that we use, which is the same in 29 and 30. */
interface SearchSource {
  readonly _context: {
    readonly config: ProjectConfig;
    readonly hasteFS: { getAllFiles(): string[] };
    readonly resolver: { resolveModule(from: string, name: string): string };
  };
  isTestFilePath(file: string): boolean;
  getTestPaths: (this: SearchSource, globalConfig: GlobalConfig, ...others: unknown[]) => Promise<unknown>;
  findRelatedTests: (this: SearchSource, files: Set<string>, ...others: unknown[]) => Promise<unknown>;
}

function suiteOf(search: SearchSource): Suite {
  const { config, hasteFS, resolver } = search._context;
  const { setupFiles, setupFilesAfterEnv, globalSetup, testEnvironment } = config;
  return {
    tests: hasteFS.getAllFiles().filter((file) => search.isTestFilePath(file)),
    setUpFiles: [
      ...setupFiles,
      ...setupFilesAfterEnv,
      testEnvironment,
      ...(globalSetup ? [globalSetup] : []),
    ],
    resolve(specifier, importer) {
      try {
        return resolver.resolveModule(importer, specifier);
      } catch {
        return undefined;
      }
    },
  };
}

/** jest asks git only about its `roots`, and services may lie elsewhere. */
async function changesOf(project: WatchedProject, config: GlobalConfig): Promise<string[]> {
  const since = config.lastCommit || config.changedFilesWithAncestor ? 'HEAD^' : config.changedSince;
  return [...project.saved, ...(await changedInGit(project.territory.folders, since))];
}

let isWidened = false;

/**
 * Has jest count the tests that enact a file among those related to it. Its dependency extractor will not do: that is
 * cached by the test's own text, and can name neither a deleted file nor one outside `roots` and `moduleFileExtensions`.
 */
export function widenSearch(): void {
  const prototype = jestModule<{ SearchSource: { prototype: SearchSource } }>('@jest/core')?.SearchSource
    .prototype;
  if (prototype === undefined || isWidened) return;
  isWidened = true;
  const { getTestPaths, findRelatedTests } = prototype;
  const unseen = new WeakMap<SearchSource, string[]>();

  prototype.getTestPaths = async function (globalConfig, ...others) {
    const { id, watchPathIgnorePatterns } = this._context.config;
    const project = WatchedProject.all.get(id);
    project?.configure(watchPathIgnorePatterns, globalConfig.coverageDirectory);
    unseen.set(this, project && globalConfig.onlyChanged ? await changesOf(project, globalConfig) : []);
    return getTestPaths.call(this, globalConfig, ...others);
  };

  prototype.findRelatedTests = async function (files, ...others) {
    const project = WatchedProject.all.get(this._context.config.id);
    const changed = [...files, ...(unseen.get(this) ?? [])].filter((file) => project?.isInput(file));
    const tests = changed.length === 0 ? [] : await affectedTests(suiteOf(this), changed);
    // To jest, a test is related to itself.
    return findRelatedTests.call(this, new Set([...files, ...tests]), ...others);
  };
}
