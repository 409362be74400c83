import path from 'node:path';
import { lazy } from '@rehearsal/support';
import { affectedTests, changedInGit, isInside, isNoise, Territory, WatchSession } from '@rehearsal/watch';
import type { TestSpecification, Vitest } from 'vitest/node';

type Specs = TestSpecification[];

/** What vitest 3 and 4 have, and do not declare. Its public triggers would rerun every test, or only in watch mode. */
interface Insides {
  readonly specifications: { filterTestsBySource: (specs: Specs) => Promise<Specs> };
  readonly watcher: { readonly changedTests: Set<string>; scheduleRerun(trigger: string): void };
}

interface Scope {
  readonly territory: () => Territory;
  readonly isInput: (file: string) => boolean;
}

/** vitest outlives a change to its configuration, and calls the plugin once for each project. */
const attached = new WeakMap<Vitest, { readonly config: unknown; readonly detach: () => void }>();

async function affectedAmong(specs: Specs, changed: readonly string[]): Promise<Specs> {
  const found: Specs = [];
  for (const project of new Set(specs.map((spec) => spec.project))) {
    const own = specs.filter((spec) => spec.project === project);
    const { setupFiles, globalSetup } = project.config;
    const resolve = async (specifier: string, importer: string): Promise<string | undefined> => {
      const resolving = project.vite.pluginContainer.resolveId(specifier, importer, { ssr: true });
      const id = (await resolving.catch(() => undefined))?.id;
      return id && path.normalize(id);
    };
    const tests = own.map(({ moduleId }) => path.normalize(moduleId));
    const setUpFiles = [setupFiles, globalSetup].flat().map((file) => path.normalize(file));
    const affected = new Set(await affectedTests({ tests, setUpFiles, resolve }, changed));
    found.push(...own.filter(({ moduleId }) => affected.has(path.normalize(moduleId))));
  }
  return found;
}

function widenRelated(vitest: Vitest, { territory, isInput }: Scope): () => void {
  const { specifications } = vitest as unknown as Insides;
  const filter = specifications.filterTestsBySource;
  specifications.filterTestsBySource = async (specs) => {
    const chosen = new Set(await filter.call(specifications, specs));
    const { related, changed } = vitest.config;
    if (related === undefined) return [...chosen];
    const since = typeof changed === 'string' ? changed : undefined;
    const files = [...related, ...(changed ? await changedInGit(territory().folders, since) : [])];
    const inputs = files.map((file) => path.normalize(file)).filter(isInput);
    for (const spec of await affectedAmong(specs, inputs)) chosen.add(spec);
    return [...chosen];
  };
  return () => void (specifications.filterTestsBySource = filter);
}

function watch(vitest: Vitest, territory: Territory): () => void {
  const { watcher } = vitest as unknown as Insides;
  const rerun = async (changed: string[]): Promise<void> => {
    const specs = await affectedAmong(await vitest.globTestSpecifications(), changed);
    for (const { moduleId } of specs) watcher.changedTests.add(moduleId);
    if (specs.length > 0) watcher.scheduleRerun(changed[0] ?? '');
  };
  const session = new WatchSession(territory, {
    rerun: (changed) => void rerun(changed).catch((error: unknown) => vitest.logger.error(error)),
  });
  session.runBegan();
  vitest.config.reporters.push({
    onWatcherRerun: () => session.runBegan(),
    onTestRunStart: () => session.runBegan(),
    onTestRunEnd: () => session.runEnded(),
    // By now the other reporters have written their files.
    onWatcherStart: () => session.runEnded(),
  });
  return () => session.close();
}

export function watchFor(vitest: Vitest, ignore: readonly RegExp[]): void {
  const { config } = vitest;
  if (attached.get(vitest)?.config === config) return;
  attached.get(vitest)?.detach();
  const root = path.normalize(config.root);
  const coverage = path.resolve(root, config.coverage.reportsDirectory);
  const ignores = (file: string): boolean =>
    isInside(coverage, file) || ignore.some((pattern) => file.replaceAll('\\', '/').search(pattern) >= 0);
  const territory = lazy(() => new Territory(root, ignores));
  const undoings = [
    widenRelated(vitest, { territory, isInput: (file) => !isNoise(root, file) && !ignores(file) }),
    ...(config.watch ? [watch(vitest, territory())] : []),
  ];
  const detach = (): void => undoings.forEach((undo) => undo());
  attached.set(vitest, { config, detach });
  vitest.onClose(detach);
}
