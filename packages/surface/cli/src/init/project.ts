import { existsSync, lstatSync } from 'node:fs';
import { FileError, getField, messageOf, readTextFile, replaceFile } from '@rehearsal/support';

const JEST_CONFIGS = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts', 'json'].map(
  (ending) => `jest.config.${ending}`,
);

/** The current folder, and what its package.json says. */
export class Project {
  private constructor(private readonly manifest: unknown) {}

  static async open(): Promise<Project> {
    if (!existsSync('package.json')) return new Project(undefined);
    const text = await readTextFile('package.json', 'json');
    try {
      return new Project(JSON.parse(text));
    } catch (error) {
      throw new FileError(`cannot be read: ${messageOf(error)}`, { file: 'package.json' }, { cause: error });
    }
  }

  get isModule(): boolean {
    return getField(this.manifest, 'type') === 'module';
  }

  /** The file that configures jest, if one does. */
  get jestConfig(): string | undefined {
    return getField(this.manifest, 'jest') ? 'package.json' : JEST_CONFIGS.find((file) => this.has(file));
  }

  dependsOn(name: string): boolean {
    return ['dependencies', 'devDependencies'].some(
      (list) => getField(getField(this.manifest, list), name) !== undefined,
    );
  }

  /** A link counts, even one that leads nowhere. */
  has(file: string): boolean {
    try {
      return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
    } catch {
      return false;
    }
  }

  /** Fails rather than replace a file. */
  async add(file: string, text: string): Promise<void> {
    if (this.has(file)) throw new FileError('cannot be written: it exists already.', { file });
    await replaceFile(file, text);
  }
}
