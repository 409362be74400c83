import { unicodeBlock } from './unicode-blocks';

/** XML Schema 1.0 takes its name characters from an XML edition that admits only letters, marks and digits. */
const NAME_START = '\\p{Ll}\\p{Lu}\\p{Lo}\\p{Lt}\\p{Nl}_:';
const SPACE = ' \\t\\n\\r';
const NOT_WORD = '\\p{P}\\p{Z}\\p{C}';

/** What each escape stands for inside a class. Its capital is the complement. */
const CLASS_ESCAPES: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  s: SPACE,
  i: NAME_START,
  c: `${NAME_START}\\p{M}\\p{Lm}\\p{Nd}\\u00B7.\\-`,
  w: '\\p{L}\\p{M}\\p{N}\\p{S}',
};

/** Part of a character class. A complement cannot be written inside a JavaScript class. */
interface ClassPart {
  readonly inside: string;
  readonly isComplement?: boolean;
  /** One character, which may bound a range. */
  readonly isSingle?: boolean;
}

function literal(character: string): ClassPart {
  return {
    inside: /[\^$\\.*+?()[\]{}|/]/.test(character)
      ? `\\${character}`
      : character === '-'
        ? '\\x2D'
        : character,
    isSingle: true,
  };
}

function asAtom({ inside, isComplement, isSingle }: ClassPart): string {
  return isSingle ? inside : `[${isComplement ? '^' : ''}${inside}]`;
}

class PatternTranslator {
  #rest: string;

  constructor(pattern: string) {
    this.#rest = pattern;
  }

  translate(): string {
    let source = '';
    while (this.#rest !== '') {
      if (this.#take(/^\[/)) source += this.#characterClass();
      else if (this.#take(/^\./)) source += '[^\\n\\r]';
      else source += this.#take(/^(?:[()|*+?]|\{\d+(?:,\d*)?\})/) ?? asAtom(this.#part());
    }
    return source;
  }

  #take(form: RegExp): string | undefined {
    const taken = form.exec(this.#rest)?.[0];
    this.#rest = this.#rest.slice(taken?.length);
    return taken;
  }

  #character(): string {
    const character = this.#take(/^./su);
    if (character === undefined) throw new SyntaxError('it ends too soon');
    return character;
  }

  #part(): ClassPart {
    // \u and \x are not XML Schema's, but contracts written for .NET and Java use them.
    const control = this.#take(/^\\(?:[nrt]|u[\dA-Fa-f]{4}|x[\dA-Fa-f]{2})/);
    if (control !== undefined) return { inside: control, isSingle: true };
    const property = this.#take(/^\\[pP]\{[^}]*\}/);
    if (property?.startsWith('Is', 3)) {
      return { inside: unicodeBlock(property.slice(5, -1)), isComplement: property[1] === 'P' };
    }
    if (property !== undefined) return { inside: property };
    if (!this.#take(/^\\/)) return literal(this.#character());

    const letter = this.#character();
    if (letter === 'W') return { inside: NOT_WORD };
    if (letter === 'D') return { inside: '\\P{Nd}' };
    const inside = CLASS_ESCAPES[letter.toLowerCase()];
    return inside === undefined ? literal(letter) : { inside, isComplement: letter < 'a' };
  }

  #partOrRange(): ClassPart {
    const first = this.#part();
    if (!first.isSingle || !this.#take(/^-(?![[\]]|\\[dDsSiIcCwWpP])/)) return first;
    return { inside: `${first.inside}-${this.#part().inside}` };
  }

  #characterClass(): string {
    const isNegated = this.#take(/^\^/) !== undefined;
    const parts: ClassPart[] = [];
    let subtracted: string | undefined;
    do {
      if (parts.length > 0 && this.#take(/^-\[/)) subtracted = this.#characterClass();
      else parts.push(this.#partOrRange());
    } while (!this.#take(/^\]/));

    const inside = parts.map((part) => (part.isComplement ? '' : part.inside)).join('');
    const complements = parts.filter((part) => part.isComplement).map(asAtom);
    let atom = `[${isNegated ? '^' : ''}${inside}]`;
    if (complements.length > 0) {
      const excluded = `(?!${complements.join('|')})`;
      // The alternatives must not overlap, or a repeated class would backtrack without end.
      atom = isNegated ? `(?:${excluded}${atom})` : `(?:(?!${excluded}[^${inside}])[^])`;
      if (!isNegated && parts.length === 1) atom = complements.join('');
    }
    return subtracted === undefined ? atom : `(?:(?!${subtracted})${atom})`;
  }
}

/** An XML Schema pattern as a JavaScript expression. Throws a `SyntaxError` if it is malformed. */
export function translatePattern(pattern: string): RegExp {
  return new RegExp(`^(?:${new PatternTranslator(pattern).translate()})$`, 'u');
}
