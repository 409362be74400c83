import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isInside, isNoise, textOf } from './file-kinds';
import { listFiles } from './list-files';

const MAY_NAME_SERVICES = /\.(ya?ml|json|[cm]?[jt]sx?)$/;
const NAMES_SERVICES = /choreo-rehearsal|^\W*(roles|services)["']?\s*:|"roles"\s*:/m;
const WAY_UP = /(?:\.\.[\\/]+)+[\w@][\w@.\\/-]*/g;

/** A repository of dotfiles does not make the whole home folder a project. */
function repositoryOf(folder: string): string | undefined {
  const parent = path.dirname(folder);
  if (folder === homedir() || parent === folder) return undefined;
  return existsSync(path.join(folder, '.git')) ? folder : repositoryOf(parent);
}

/** The folders from which a project's services may read: its repository, and those beside it that it names. */
export class Territory {
  readonly folders: string[];

  constructor(
    readonly root: string,
    private readonly ignores: (file: string) => boolean = () => false,
  ) {
    this.folders = [repositoryOf(root) ?? root];
    for (const file of listFiles(root, this.skips)) this.widenBy(file);
  }

  readonly skips = (file: string): boolean => isNoise(this.root, file) || this.ignores(file);

  /** Takes in the folders outside that this descriptor, Compose file or test names, and gives them. */
  widenBy(file: string): string[] {
    const text = MAY_NAME_SERVICES.test(file) ? textOf(file) : '';
    if (!NAMES_SERVICES.test(text)) return [];
    const count = this.folders.length;
    for (const [written] of text.matchAll(WAY_UP)) {
      const way = written.replaceAll('\\', '/');
      const base = [path.dirname(file), this.root].find((from) => existsSync(path.resolve(from, way)));
      if (base === undefined) continue;
      // The whole of the neighbour, since a service imports what lies around it.
      const named = path.resolve(base, /^[./]+[^/]+/.exec(way)?.[0] ?? way);
      const folder = repositoryOf(named) ?? named;
      if (!this.folders.some((known) => isInside(known, folder))) this.folders.push(folder);
    }
    return this.folders.slice(count);
  }
}
