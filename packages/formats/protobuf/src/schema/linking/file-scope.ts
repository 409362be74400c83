import { lazy, nearName } from '@rehearsal/support';
import { errorIn, SCALARS, type SourceFile } from '../source-file';
import { wellKnownFiles } from '../well-known-files';
import type { Declaration, Kind } from './declarations';
import { Symbols } from './symbols';

function reached(
  starts: readonly SourceFile[],
  next: (file: SourceFile) => readonly SourceFile[],
): Set<SourceFile> {
  const files = new Set(starts);
  for (const file of files) for (const other of next(file)) files.add(other);
  return files;
}

/** The names that one file can use. */
export class FileScope {
  readonly #file: SourceFile;
  readonly #symbols: Symbols;
  readonly #imports: (file: SourceFile) => SourceFile[];
  readonly #visible: Set<SourceFile>;
  readonly #reached = lazy(() => reached([this.#file], this.#imports));

  constructor(file: SourceFile, symbols: Symbols, files: ReadonlyMap<string, SourceFile>) {
    const named = (name = ''): SourceFile[] => [files.get(name) ?? []].flat();
    this.#file = file;
    this.#symbols = symbols;
    this.#imports = ({ proto }) => proto.dependency.flatMap((name) => named(name));
    this.#visible = reached(this.#imports(file), ({ proto }) =>
      proto.publicDependency.flatMap((index) => named(proto.dependency[index])),
    ).add(file);
  }

  /** Whether it, or any file that it imports, has an import that was not found. */
  get lacksImports(): boolean {
    return [...this.#reached()].some(({ missing }) => missing.length > 0);
  }

  /** Some tools let a file use what it does not import itself. The import is added, since others demand it. */
  find<Of extends Kind>(name: string, scope: string, kinds: readonly Of[]): Declaration<Of> | undefined {
    const visible = this.#symbols.find(name, scope, kinds, this.#visible);
    if (visible) return visible;
    const among = this.#file.origin === 'text' ? this.#reached() : undefined;
    const found = this.#symbols.find(name, scope, kinds, among);
    if (found) {
      this.#visible.add(found.file);
      this.#file.proto.dependency.push(found.file.proto.name);
    }
    return found;
  }

  require<Of extends Kind>(name: string, user: Declaration, kinds: readonly Of[]): Declaration<Of> {
    const found = this.find(name, user.scope, kinds);
    if (found) return found;
    const problem = `there is no ${kinds.join(' or ')} "${name}".${this.advice(name, user.scope, kinds)}`;
    throw errorIn(this.#file, user.proto, problem);
  }

  /** Sentences, each after a space, on why a name may not have been found. */
  advice(name: string, scope: string, kinds: readonly Kind[]): string {
    const elsewhere =
      this.#symbols.find(name, scope, kinds) ??
      new Symbols([...wellKnownFiles().values()]).find(name, scope, kinds);
    if (elsewhere) return ` Add: import "${elsewhere.file.proto.name}";`;
    const length = name.split('.').length;
    const known = this.#symbols.all(kinds).map((one) => `.${one.name}`.split('.').slice(-length).join('.'));
    const usable = known.filter((other) => this.#symbols.find(other, scope, kinds));
    const near = nearName(name, kinds.includes('enum') ? [...usable, ...SCALARS] : usable);
    return (near === undefined ? '' : ` Did you mean "${near}"?`) + this.#missingAdvice(name);
  }

  #missingAdvice(name: string): string {
    const words = new Set(name.toLowerCase().split('.'));
    const likeness = (path: string): number =>
      path.split(/[/.]/).filter((word) => words.has(word.replaceAll('_', ''))).length;
    const [likeliest, ...others] = [...this.#visible]
      .flatMap((file) => file.missing.map((one) => ({ ...one, file })))
      .sort((left, right) => likeness(right.name) - likeness(left.name));
    if (likeliest === undefined) return '';
    const { file, line, searched } = likeliest;
    const importer = file === this.#file ? '' : ` by ${file.proto.name}`;
    const subject = ` It may be in "${likeliest.name}", which is imported${importer}${line ? ` on line ${line}` : ''}`;
    if (searched.length === 0) return `${subject} but was not given.`;
    const rest = [...new Set(others.map((one) => one.name))].filter((other) => other !== likeliest.name);
    const more = rest.length === 0 ? '' : ` Also not found: ${rest.join(', ')}.`;
    return `${subject} but is in none of: ${searched.join(', ')}. Name its root folder in importPaths.${more}`;
  }
}
