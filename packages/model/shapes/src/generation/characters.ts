function charactersFrom(first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => String.fromCodePoint(first + offset));
}

const LETTERS_AND_DIGITS = [...charactersFrom(97, 122), ...charactersFrom(65, 90), ...charactersFrom(48, 57)];
const PRINTABLE = [...new Set([...LETTERS_AND_DIGITS, ...charactersFrom(33, 126), ' '])];

/** Markup, accents, other scripts and an astral character: all of them legal in XML. */
export const AWKWARD_CHARACTERS = [...`<>&"'\\/%+=?#;,éßñЖ中😀`];

function isXmlCharacter(code: number): boolean {
  return (
    (code >= 0x20 && code < 0xd800) ||
    (code >= 0xe000 && code < 0xfffe) ||
    code > 0xffff ||
    code === 9 ||
    code === 10
  );
}

/** Some of the characters that a set such as `[^,]` or `\p{Lu}` matches: plain ones if there are any, unless `varied`. */
export function charactersMatching(matches: (character: string) => boolean, varied: boolean): string[] {
  const pools = varied ? [[...PRINTABLE, ...AWKWARD_CHARACTERS]] : [LETTERS_AND_DIGITS, PRINTABLE];
  for (const pool of pools) {
    const found = pool.filter(matches);
    if (found.length > 0) return found;
  }
  const found: string[] = [];
  for (let code = 0; code < 0x20000 && found.length < 24; code++) {
    if (isXmlCharacter(code) && matches(String.fromCodePoint(code))) found.push(String.fromCodePoint(code));
  }
  return found;
}
