import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import { FileError, getField, messageOf, readTextFile, replaceFile } from '@rehearsal/support';

/** A folder, and what its package.json says. */
export class Project {
  private constructor(
    readonly folder: string,
    private readonly manifest: unknown,
    /** The nearest folder above it that has a package.json, within the same repository. */
    private readonly parent: Project | undefined,
  ) {}

  static async open(folder = '.'): Promise<Project> {
    const file = path.join(folder, 'package.json');
    const parent = await Project.#above(folder);
    if (!existsSync(file)) return new Project(folder, undefined, parent);
    const text = await readTextFile(file, 'json');
    try {
      return new Project(folder, JSON.parse(text), parent);
    } catch (error) {
      throw new FileError(`cannot be read: ${messageOf(error)}`, { file }, { cause: error });
    }
  }

  static async #above(folder: string): Promise<Project | undefined> {
    const up = path.join(folder, '..');
    if (existsSync(path.join(folder, '.git')) || path.resolve(up) === path.resolve(folder)) return undefined;
    return existsSync(path.join(up, 'package.json'))
      ? Project.open(up).catch(() => undefined)
      : Project.#above(up);
  }

  /** This project, and then those around it, such as the root of its workspace. */
  get lineage(): Project[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  /** Whether Node takes a `.js` file here for an ES module. */
  get isModule(): boolean {
    return this.manifest === undefined ? (this.parent?.isModule ?? false) : this.field('type') === 'module';
  }

  get isInGit(): boolean {
    const steps = path.resolve(this.folder).split(path.sep);
    return steps.some((_, up) => this.has(`${'../'.repeat(up)}.git`));
  }

  /** A value in package.json. */
  field(...names: string[]): unknown {
    return names.reduce(getField, this.manifest);
  }

  /** Whether its own package.json names a dependency. */
  lists(name: string): boolean {
    return ['dependencies', 'devDependencies'].some((list) => this.field(list, name) !== undefined);
  }

  /** The same, or that of a project around it does. */
  dependsOn(name: string): boolean {
    return this.lineage.some((project) => project.lists(name));
  }

  /** A link counts, even one that leads nowhere. */
  has(file: string): boolean {
    try {
      return lstatSync(path.join(this.folder, file), { throwIfNoEntry: false }) !== undefined;
    } catch {
      return false;
    }
  }

  /** Fails rather than replace a file. */
  async add(file: string, text: string): Promise<void> {
    if (this.has(file)) throw new FileError('cannot be written: it exists already.', { file });
    await replaceFile(path.join(this.folder, file), text);
  }
}
