import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { builtInFiles } from './built-in';
import { renameImports } from './linking/link';
import { parseFile } from './parsing/parse-file';
import { errorIn, type SourceFile } from './source-file';
import { wellKnownFiles } from './well-known-files';

function stepsOf(location: string): string[] {
  return location.replace(/^(https?:.*?)\?.*/, '$1').split(/[\\/]/);
}

function isPlainName(name: string): boolean {
  return !/[\\:]/.test(name) && name.split('/').every((step) => !/^\.{0,2}$/.test(step));
}

/** Reads all that some files import, and gives each file one name that no other has. */
export class FileGatherer {
  readonly #reader: ImportReader;
  readonly #named = new Map<string, SourceFile>();
  /** A file may be reached under two names, through a link, or as a copy. */
  readonly #byText = new Map<string, SourceFile>();
  readonly #open: SourceFile[] = [];

  constructor(reader: ImportReader) {
    this.#reader = reader;
  }

  get files(): SourceFile[] {
    return [...this.#named.values()];
  }

  /** The entry is named as its package suggests, since nothing imports it. */
  async addEntry(entry: SourceDocument): Promise<SourceFile> {
    const file = this.#parse(entry.textAs('text'), entry.location);
    await this.#followImports(file);
    const steps = stepsOf(entry.location);
    const folders = file.proto.package.split('.');
    const isInPackage = steps.slice(-folders.length - 1, -1).join('.') === file.proto.package;
    this.#name(file, steps.slice(isInPackage ? -folders.length - 1 : -1).join('/'));
    return file;
  }

  async addCompiled(files: readonly SourceFile[]): Promise<void> {
    for (const file of files) this.#named.set(file.proto.name, file);
    for (const file of files) if (file.origin !== 'built-in') await this.#followImports(file);
  }

  #parse(text: string, location: string): SourceFile {
    const file = parseFile(text, location);
    this.#byText.set(text, file);
    return file;
  }

  #name(file: SourceFile, wanted: string): void {
    const steps = stepsOf(file.location).filter(isPlainName);
    const endings = steps.map((_, index) => steps.slice(-index - 1).join('/'));
    const name = [wanted, ...endings].find((one) => isPlainName(one) && !this.#named.has(one));
    file.proto.name = name ?? `${this.#named.size}/${steps.at(-1)}`;
    this.#named.set(file.proto.name, file);
  }

  async #followImports(file: SourceFile): Promise<void> {
    this.#open.push(file);
    const names = [];
    for (const [index, name] of file.proto.dependency.entries())
      names.push((await this.#import(name, file, file.importLines[index]))?.proto.name);
    renameImports(file, names);
    this.#open.pop();
  }

  async #import(name: string, from: SourceFile, line: number | undefined): Promise<SourceFile | undefined> {
    if (wellKnownFiles().has(name)) return this.#builtIn(name);
    // A name without a folder may mean another file in each folder.
    const known = this.#named.get(name);
    if (known && (name.includes('/') || known.origin !== 'text')) return this.#unlessOpen(known, from, line);
    const { document, searched } = await this.#reader.findImport(name, { file: from.location, line });
    if (document === undefined) {
      const standIn = known ?? this.#builtIn(name);
      if (standIn === undefined) from.missing.push({ name, line, searched });
      return standIn && this.#unlessOpen(standIn, from, line);
    }
    const text = document.textAs('text');
    const same = this.#byText.get(text);
    if (same) return this.#unlessOpen(same, from, line);
    const file = this.#parse(text, document.location);
    this.#name(file, name);
    await this.#followImports(file);
    return file;
  }

  #builtIn(name: string): SourceFile | undefined {
    for (const file of builtInFiles(name))
      if (!this.#named.has(file.proto.name)) this.#named.set(file.proto.name, file);
    return this.#named.get(name);
  }

  #unlessOpen(file: SourceFile, from: SourceFile, line: number | undefined): SourceFile {
    if (file.origin !== 'text' || !this.#open.includes(file)) return file;
    const cycle = [...this.#open.slice(this.#open.indexOf(file)), file];
    const names = cycle.map(({ proto, location }) => proto.name || stepsOf(location).at(-1));
    throw errorIn(from, line, `the imports form a cycle: ${names.join(' → ')}.`);
  }
}
