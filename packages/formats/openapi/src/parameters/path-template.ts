const VARIABLE = /\{([^{}/]+)\}/g;
const NOT_IN_A_PATH = /[^\w\-.~!$&'()*+,;=:@/%]+/gu;

export function variablesIn(path: string): string[] {
  return [...new Set(Array.from(path.matchAll(VARIABLE), ([, name = '']) => name))];
}

/** One spelling for paths that mean the same. An escaped dot stays escaped, since a style may split at dots. */
export function normalPath(path: string): string {
  return path
    .replace(/%[\da-f]{2}/gi, (escape) => {
      const character = String.fromCharCode(parseInt(escape.slice(1), 16));
      return /[\w~:@$-]/.test(character) ? character : escape.toUpperCase();
    })
    .replace(NOT_IN_A_PATH, (text) => Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&'));
}

/** A path such as `/pets/{id}`. Some contracts add a `#fragment` or a `?query` to tell operations apart. */
export class PathTemplate {
  /** The `name=value` pairs that the path itself asks for. */
  readonly query: readonly string[];
  /** Of two templates that match, the one whose rank sorts first is meant: literals come before variables. */
  readonly rank: string;
  /** Literals, with the names of the variables between them. */
  readonly #pieces: readonly string[];
  readonly #pattern: RegExp;

  constructor(template: string) {
    const [path = '', query = ''] = template.replace(/#.*/s, '').split('?');
    this.query = query.split('&').filter((pair) => pair !== '' && !pair.includes('{'));
    this.#pieces = path.split(VARIABLE).map((piece, index) => (index % 2 ? piece : normalPath(piece)));
    const source = this.#pieces.map((piece, index) =>
      index % 2 ? '([^/]+)' : piece.replace(/[.*+$()]/g, '\\$&'),
    );
    this.#pattern = new RegExp(`^${source.join('')}$`);
    const rankOf = (segment: string): number =>
      segment.includes('{') ? (segment.replace(VARIABLE, '') === '' ? 2 : 1) : 0;
    this.rank = path.split('/').map(rankOf).join('');
  }

  /** The variables' text, still escaped. `path` is what `normalPath` gave. */
  match(path: string): Map<string, string> | undefined {
    const found = this.#pattern.exec(path);
    if (found === null) return undefined;
    return new Map(found.slice(1).map((text, index) => [this.#pieces[2 * index + 1] ?? '', text]));
  }

  /** `texts` are escaped already. */
  fill(texts: ReadonlyMap<string, string>): string {
    const path = this.#pieces.map((piece, index) => (index % 2 ? (texts.get(piece) ?? '') : piece)).join('');
    return path.replace(/(?<=\/)\.\.?(?=\/|$)/g, (dots) => '%2E'.repeat(dots.length));
  }
}
