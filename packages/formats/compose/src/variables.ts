/** Makes the error for a problem at the place that is being read. */
export type Fail = (problem: string) => Error;

/** What the reading of one project has filled in, and what it could not. */
export interface Usage {
  readonly filled: Map<string, string>;
  readonly unset: Set<string>;
  /** Is told of a required variable or an env file that is not there. It may throw. */
  readonly onMissing: (error: Error) => void;
}

const NAME = /[A-Za-z_]\w*/y;
const BRACED = /^([A-Za-z_]\w*)(?:(:?)([-+?])(.*))?$/s;

function closingBrace(text: string, opening: number): number {
  let depth = 0;
  for (let at = opening; at < text.length; at++) {
    if (text[at] === '{') depth++;
    if (text[at] === '}' && --depth === 0) return at;
  }
  return text.lastIndexOf('}');
}

/** The variables of a project, and Compose's way to fill them into a text. */
export class Variables {
  constructor(
    readonly get: (name: string) => string | undefined,
    readonly usage: Usage,
  ) {}

  /** These variables, and for a name that they lack, those of `fallback`. */
  orElse(fallback: ReadonlyMap<string, string>): Variables {
    return new Variables((name) => this.get(name) ?? fallback.get(name), this.usage);
  }

  /** These variables, but for those that `first` has. */
  after(first: ReadonlyMap<string, string>): Variables {
    return new Variables((name) => first.get(name) ?? this.get(name), this.usage);
  }

  fill(text: string, fail: Fail): string {
    let filled = '';
    let from = 0;
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
      filled += text.slice(from, at);
      if (text[at + 1] === '{') {
        const end = closingBrace(text, at + 1);
        filled += this.braced(end < at ? '' : text.slice(at + 2, end), fail);
        from = end + 1;
        continue;
      }
      NAME.lastIndex = at + 1;
      const name = NAME.exec(text)?.[0];
      filled += name === undefined ? '$' : this.plain(name);
      from = at + 1 + (name?.length ?? (text[at + 1] === '$' ? 1 : 0));
    }
    return filled + text.slice(from);
  }

  private use(name: string): string | undefined {
    const value = this.get(name);
    if (value !== undefined) this.usage.filled.set(name, value);
    return value;
  }

  private plain(name: string): string {
    const value = this.use(name);
    if (value === undefined) this.usage.unset.add(name);
    return value ?? '';
  }

  private braced(inside: string, fail: Fail): string {
    const [, name, colon, operator, rest = ''] = BRACED.exec(inside) ?? [];
    if (name === undefined)
      throw fail(
        'a "${" must start ${NAME}, ${NAME:-default} or the like. Write $$ for a plain dollar sign.',
      );
    if (operator === undefined) return this.plain(name);
    const value = colon && this.get(name) === '' ? undefined : this.use(name);
    if (operator === '+') return value === undefined ? '' : this.fill(rest, fail);
    if (value !== undefined) return value;
    if (operator === '-') return this.fill(rest, fail);
    this.usage.onMissing(fail(`the required variable ${name} has no value${rest ? `: ${rest}` : '.'}`));
    return '';
  }
}
