const PIECE = /(\s+)|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^\s'"\\]+)|[^]/g;

/** Splits a command at its unquoted spaces, and expands nothing. Gives nothing if a quote is left open. */
export function splitWords(command: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  for (const [, space, single, double, escaped, bare] of `${command} `.matchAll(PIECE)) {
    if (space !== undefined) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    const piece = single ?? double?.replace(/\\([^])/g, '$1') ?? escaped ?? bare;
    if (piece === undefined) return undefined;
    word = (word ?? '') + piece;
  }
  return word === undefined ? words : undefined;
}
