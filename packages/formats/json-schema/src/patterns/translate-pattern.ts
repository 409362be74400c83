import { classOf, escapedAtom, literal, type Atom } from './pattern-atoms';

const FLAGS = /\(\?([a-zA-Z]*)(?:-([a-zA-Z]+))?([:)])/y;
const QUANTIFIER = /([*+?]|\{(?:\d+(?:,\d*)?|,\d+)\})([?+]?)/y;
const OPENING = /\((?:\?(?:([=!>]|<[=!])|P?<(\w+)>|'(\w+)'))?/y;
const BACKREFERENCE = /\\([1-9]\d?)|\\k[<{'](\w+)[>}']|\(\?P=(\w+)\)/y;
const CLASS_ITEM = /\[:(\^?)(\w+):\]|\\(?:[pPx]\{[^}]*\}|[pP]\w|x\w\w|u\w{4}|c\w|0[0-7]{0,2}|[^])|[^]/uy;

const ANCHORS: Readonly<Record<string, string>> = {
  A: '^',
  G: '^',
  z: '$',
  Z: '(?=\\n?$)',
  b: '\\b',
  B: '\\B',
  R: '(?:\\r\\n|[\\n-\\r\\x85\\u2028\\u2029])',
};

class Translator {
  #at = 0;
  #groups = 0;
  #atomics = 0;
  readonly #numbers = new Map<string, number>();

  constructor(
    readonly source: string,
    readonly backtracks: boolean,
  ) {}

  all(): string {
    const translated = this.#alternatives('');
    if (this.#at < this.source.length) throw new SyntaxError('Unmatched ")"');
    return translated;
  }

  #take(form: RegExp): RegExpExecArray | null {
    form.lastIndex = this.#at;
    const match = form.exec(this.source);
    if (match) this.#at = form.lastIndex;
    return match;
  }

  #alternatives(outerFlags: string): string {
    let flags = outerFlags;
    let text = '';
    while (this.#at < this.source.length && this.source[this.#at] !== ')') {
      if (this.#take(/\(\?#[^)]*\)/y) ?? (flags.includes('x') && this.#take(/\s|#.*/y))) continue;
      const [, on, off = '', end] = this.#take(FLAGS) ?? [];
      if (/[^imsxu]/.test(on ?? '')) throw new SyntaxError('Unknown flag');
      const changed = [...(flags + (on ?? ''))].filter((flag) => !off.includes(flag)).join('');
      if (end === ')') flags = changed;
      else text += this.#quantified(end ? `(?:${this.#rest(changed)})` : this.#atom(flags), flags);
    }
    return text;
  }

  #rest(flags: string): string {
    const inner = this.#alternatives(flags);
    if (!this.#take(/\)/y)) throw new SyntaxError('Unterminated group');
    return inner;
  }

  #quantified(atom: string, flags: string): string {
    if (flags.includes('x')) this.#take(/\s+/y);
    const [, count = '', mode = ''] = this.#take(QUANTIFIER) ?? [];
    const repeated = atom + count.replace('{,', '{0,');
    return mode === '+' ? this.#atomic(repeated) : repeated + mode;
  }

  /** A lookahead never gives back what it has matched. */
  #atomic(inner: string): string {
    const name = `a${++this.#atomics}`;
    return this.backtracks ? `(?:${inner})` : `(?:(?=(?<${name}>${inner}))\\k<${name}>)`;
  }

  #atom(flags: string): string {
    const [reference, number, ...names] = this.#take(BACKREFERENCE) ?? [];
    if (reference && flags.includes('i')) throw new SyntaxError('A backreference that ignores case');
    if (reference) return `\\k<g${number ?? this.#numbers.get(names.join(''))}>`;
    const [opening, kind, ...named] = this.#take(OPENING) ?? [];
    if (kind) return kind === '>' ? this.#atomic(this.#rest(flags)) : `(?${kind}${this.#rest(flags)})`;
    if (opening) {
      this.#numbers.set(named.join(''), ++this.#groups);
      return `(?<g${this.#groups}>${this.#rest(flags)})`;
    }
    if (this.#take(/\[/y)) return this.#class(flags);
    const [, anchor = ''] = this.#take(/\\([AGzZbBR])/y) ?? [];
    const [sign] = anchor ? [] : (this.#take(/[|^$.*+?]/y) ?? []);
    if (sign === '.' && flags.includes('s')) return '[^]';
    if (flags.includes('m') && (sign === '^' || sign === '$'))
      return sign === '^' ? '(?<![^\\n])' : '(?![^\\n])';
    return ANCHORS[anchor] ?? sign ?? classOf([this.#item()], flags.includes('i'));
  }

  #item(): Atom {
    const [text, negation, posix] = this.#take(CLASS_ITEM) ?? [];
    if (text === undefined) throw new SyntaxError('Unterminated character class');
    if (posix) return escapedAtom(`\\${negation ? 'P' : 'p'}{${posix}}`);
    return text.startsWith('\\') ? escapedAtom(text) : literal(text);
  }

  /** With Java's unions and intersections, and the subtractions of .NET. */
  #class(flags: string, isOperand = false): string {
    const isNegated = !isOperand && this.#take(/\^/y) !== null;
    const atoms: Atom[] = [];
    let condition = '';
    while (atoms.length === 0 || !this.#take(/\]/y)) {
      if (this.#take(/&&(?=[^\]])/y)) {
        condition = `(?!(?!${this.#class(flags, true)}))`;
        break;
      }
      if (this.#take(/-\[(?=(?:\\.|[^\]\\])+\]\])/y)) condition = `(?!${this.#class(flags)})`;
      else if (this.#take(/\[(?!:\^?\w+:\])(?=(?:\\.|[^\]\\])+\](?:\\.|[^\][\\]|\[[^\]]*\])*\])/y))
        atoms.push(this.#class(flags));
      else atoms.push(this.#range());
    }
    const set = `(?:${condition}${classOf(atoms, flags.includes('i'))})`;
    return isNegated ? `(?:(?!${set})[^])` : set;
  }

  #range(): Atom {
    const first = this.#item();
    if (typeof first === 'string' || !this.#take(/-(?![\][]|\\[dDsSwWpP])/y)) return first;
    const last = this.#item();
    if (typeof last === 'string') throw new SyntaxError('A range that ends in a class');
    return [first[0], last[0]];
  }
}

/**
 * A pattern of Java, PCRE, .NET, Python or Ruby, for JavaScript's `u` flag. Throws `SyntaxError` where it cannot.
 * @param backtracks Makes possessive quantifiers greedy, which lets more match but is what a generator can read.
 */
export function translatePattern(source: string, backtracks: boolean): RegExp {
  const unquoted = source.replace(
    /\\Q([^]*?)(?:\\E|$)|\\[^]/g,
    (escape, quoted?: string) => quoted?.replace(/[^\p{L}\p{N}]/gu, '\\$&') ?? escape,
  );
  return new RegExp(new Translator(unquoted, backtracks).all(), 'u');
}
