import { errorIn, LINES, qualified, type SourceFile } from '../source-file';
import { declarationsOf, type Declaration, type Kind } from './declarations';

function duplicateError(one: Declaration, other: Declaration): Error {
  const lineOf = ({ proto }: Declaration): number => LINES.get(proto) ?? 0;
  const isSwapped = one.file === other.file && lineOf(one) > lineOf(other);
  const [first, second] = isSwapped ? [other, one] : [one, other];
  const { location, origin, proto } = first.file;
  const elsewhere = origin === 'text' ? `${location}:${lineOf(first)}` : proto.name;
  const place =
    first.file === second.file && origin === 'text' ? `on line ${lineOf(first)}` : `in ${elsewhere}`;
  const why =
    second.kind === 'enum value' ? ' The values of all enumerations in one scope share their names.' : '';
  return errorIn(second.file, second.proto, `${second.name} is already declared ${place}.${why}`);
}

/** The names that some files declare. */
export class Symbols {
  readonly #named = new Map<string, Declaration>();
  readonly #ofFile = new Map<SourceFile, Declaration[]>();

  constructor(files: readonly SourceFile[]) {
    for (const file of files) {
      this.#ofFile.set(file, declarationsOf(file));
      for (const declaration of this.of(file)) {
        // Some servers describe types whose members clash, and that does no harm.
        if (file.origin === 'descriptor' && /field|oneof|value|method/.test(declaration.kind)) continue;
        const earlier = this.#named.get(declaration.name);
        if (earlier) throw duplicateError(earlier, declaration);
        this.#named.set(declaration.name, declaration);
      }
    }
  }

  of(file: SourceFile): readonly Declaration[] {
    return this.#ofFile.get(file) ?? [];
  }

  all<Of extends Kind>(kinds: readonly Of[]): Declaration<Of>[] {
    return [...this.#named.values()].filter(({ kind }) => kinds.includes(kind as Of)) as Declaration<Of>[];
  }

  /** What `name` means in `scope`: the innermost declaration of one of `kinds`, in a file of `among` if that is given. */
  find<Of extends Kind>(
    name: string,
    scope: string,
    kinds: readonly Of[],
    among?: ReadonlySet<SourceFile>,
  ): Declaration<Of> | undefined {
    const parts = name.startsWith('.') ? [] : scope.split('.');
    for (let length = parts.length; length >= 0; length--) {
      const found = this.#named.get(qualified(parts.slice(0, length).join('.'), name.replace(/^\./, '')));
      if (found && kinds.includes(found.kind as Of) && (among?.has(found.file) ?? true))
        return found as Declaration<Of>;
    }
    return undefined;
  }
}
