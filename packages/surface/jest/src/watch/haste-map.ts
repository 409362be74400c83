import { EventEmitter } from 'node:events';
import path from 'node:path';
import { UsageError } from '@rehearsal/support';
import { isInside, WatchSession } from '@rehearsal/watch';
import { jestModule } from './jest-module';
import { RUN_CHANNEL } from './watch-plugin';
import { WatchedProject } from './watched-project';
import { widenSearch } from './widen-search';

interface Options {
  readonly id: string;
  readonly rootDir: string;
  readonly roots: readonly string[];
  readonly extensions: readonly string[];
  readonly ignorePattern?: RegExp;
  readonly watch?: boolean;
  readonly hasteMapModulePath?: string | undefined;
}

interface Index {
  readonly hasteFS: unknown;
  readonly moduleMap: unknown;
}

interface JestsMap {
  build(): Promise<Index>;
  end(): Promise<void>;
  on(event: 'change', listener: (change: Index & { eventsQueue: { filePath: string }[] }) => void): void;
}

interface JestsMapClass {
  create(options: Options): Promise<JestsMap>;
  getCacheFilePath(...parts: string[]): string;
  getModuleMapFromJSON(json: unknown): unknown;
}

function jestsMapClass(): JestsMapClass {
  const found = jestModule<{ default: JestsMapClass }>('jest-haste-map');
  if (found) return found.default;
  throw new UsageError(
    'choreo-rehearsal/jest/haste-map is for jest to load, as its haste.hasteMapModulePath.',
  );
}

/** jest's own index of files, whose changes are joined by those of the files that jest does not watch. */
export class HasteMap extends EventEmitter {
  #map: JestsMap | undefined;
  #built: Promise<Index> | undefined;
  #session: WatchSession | undefined;
  readonly #project: WatchedProject;

  static getCacheFilePath(...parts: string[]): string {
    return jestsMapClass().getCacheFilePath(...parts);
  }

  static getModuleMapFromJSON(json: unknown): unknown {
    return jestsMapClass().getModuleMapFromJSON(json);
  }

  constructor(private readonly options: Options) {
    super();
    this.#project = new WatchedProject(options.rootDir);
    WatchedProject.all.set(options.id, this.#project);
    widenSearch();
  }

  build(): Promise<Index> {
    return (this.#built ??= this.#build());
  }

  async end(): Promise<void> {
    this.#session?.close();
    await this.#map?.end();
  }

  async #build(): Promise<Index> {
    const map = (this.#map = await jestsMapClass().create({
      ...this.options,
      hasteMapModulePath: undefined,
    }));
    const index = await map.build();
    if (this.options.watch) this.#watch(map, index);
    return index;
  }

  #watch(map: JestsMap, first: Index): void {
    let index = first;
    let hasPlugin = false;
    const session = new WatchSession(this.#project.territory, {
      isReported: (file) => this.#isIndexed(file),
      rerun: (saved) => {
        this.#project.saved = saved;
        // jest drops a change that comes during a run, and only the plugin can tell when that has ended.
        if (hasPlugin) session.runBegan();
        const { hasteFS, moduleMap } = index;
        this.emit('change', { eventsQueue: [{ filePath: this.options.rootDir }], hasteFS, moduleMap });
      },
    });
    this.#session = session;
    RUN_CHANNEL.subscribe((news) => {
      hasPlugin = true;
      if (news === 'began') session.runBegan();
      else session.runEnded();
    });
    map.on('change', (change) => {
      index = change;
      for (const { filePath } of change.eventsQueue) session.notice(filePath);
    });
  }

  #isIndexed(file: string): boolean {
    const { roots, extensions, ignorePattern } = this.options;
    return (
      extensions.includes(path.extname(file).slice(1)) &&
      roots.some((root) => isInside(root, file)) &&
      !ignorePattern?.test(file)
    );
  }
}
