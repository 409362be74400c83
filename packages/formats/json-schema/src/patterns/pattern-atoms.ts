/** A range of code points, or else a class in JavaScript's syntax. */
export type Atom = readonly [first: number, last: number] | string;

/** POSIX's classes, Java's, and its commonest blocks, in lower case. */
const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: '\\p{Alphabetic}0-9',
    alpha: '\\p{Alphabetic}',
    alphabetic: '\\p{Alphabetic}',
    ascii: '\\0-\\x7f',
    basiclatin: '\\0-\\x7f',
    blank: ' \\t',
    cntrl: '\\p{Cc}',
    digit: '0-9',
    graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
    latin1supplement: '\\x80-\\xff',
    letter: '\\p{L}',
    letterordigit: '\\p{L}\\p{Nd}',
    ld: '\\p{L}\\p{Nd}',
    lower: '\\p{Lowercase}',
    lowercase: '\\p{Lowercase}',
    print: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Zs}',
    punct: '\\p{P}$+<=>^`|~',
    space: '\\s',
    upper: '\\p{Uppercase}',
    uppercase: '\\p{Uppercase}',
    whitespace: '\\s',
    word: '\\w',
    xdigit: '0-9a-fA-F',
  }),
);
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
/** No letter past this has two cases, but in a few rare scripts. */
const LAST_CASED = 0x2dff;

function single(code: number): Atom {
  return [code, code];
}

export function literal(character: string): Atom {
  return single(character.codePointAt(0) ?? 0);
}

function property(written: string): string {
  const name = written.replace(/^(?:Is|In|java)(?=[A-Z])/, '');
  const known = NAMED_CLASSES.get(name.toLowerCase().replace(/[-_ ]/g, ''));
  if (known !== undefined) return known;
  try {
    return new RegExp(`\\p{${name}}`, 'u').source;
  } catch {
    return `\\p{Script=${name}}`;
  }
}

/** What an escape such as `\x{41}`, `\h` or `\p{Punct}` stands for. */
export function escapedAtom(escape: string): Atom {
  const [, letter = '', ...others] = [...escape];
  const argument = others.join('').replace(/[{}]/g, '');
  if (/[pP]/.test(letter)) return `[${letter === 'P' ? '^' : ''}${property(argument)}]`;
  if (/[dDsSwW]/.test(letter)) return escape;
  // A hexadecimal digit to Ruby, and horizontal space to all others.
  if (letter === 'h') return '[\\t\\p{Zs}0-9a-fA-F]';
  if (/[xu]/.test(letter)) return single(Number.parseInt(argument, 16));
  if (letter === '0') return single(Number.parseInt(`0${argument}`, 8));
  if (letter === 'c') return single(argument.charCodeAt(0) % 32);
  if (/[a-zA-Z1-9]/.test(letter) && !CONTROLS[letter]) throw new SyntaxError(`Unknown escape ${escape}`);
  return literal(CONTROLS[letter] ?? letter);
}

function otherCases([first, last]: readonly [number, number]): Atom[] {
  const cases: Atom[] = [];
  for (let code = first; code <= Math.min(last, LAST_CASED); code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      if (other.length === 1 && other !== character) cases.push(literal(other));
    }
  }
  return cases;
}

/** Matches one character of any of the atoms. */
export function classOf(atoms: readonly Atom[], ignoresCase: boolean): string {
  const all = atoms.flatMap((atom) => [
    atom,
    ...(ignoresCase && typeof atom !== 'string' ? otherCases(atom) : []),
  ]);
  const point = (code: number): string => `\\u{${code.toString(16)}}`;
  const ranges = all.flatMap((atom) =>
    typeof atom === 'string' ? [] : [`${point(atom[0])}-${point(atom[1])}`],
  );
  const sets = all
    .filter((atom) => typeof atom === 'string')
    .map((set) => (ignoresCase ? set.replace(/\{(?:L[lu]|(?:Low|Upp)ercase)\}/, '{Cased}') : set));
  if (ranges.length > 0) sets.push(`[${ranges.join('')}]`);
  // Alternatives that overlap would make a failing match take exponential time.
  return sets.length === 1 ? (sets[0] as string) : `(?:(?!(?!${sets.join('|')}))[^])`;
}
