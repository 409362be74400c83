const ALPHABETS = ['0123456789', 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** The text with its last character of an alphabet moved by one, so that an id, a code or a date keeps its form. */
function nudged(text: string, alphabet: string): string[] {
  const characters = [...text];
  const place = characters.findLastIndex((character) => alphabet.includes(character));
  if (place < 0) return [];
  const old = alphabet.indexOf(characters[place] ?? '');
  return [alphabet[old + 1], alphabet[old - 1]]
    .filter((character) => character !== undefined)
    .map((character) => characters.with(place, character).join(''));
}

function nearNumbers(value: number): number[] {
  // Else 0.1 + 1 - 1 and its like would have more digits than a contract allows.
  const tidy = (near: number): number => (Number.isInteger(near) ? near : Number(near.toPrecision(15)));
  return [value + 1, value - 1, value * 2, value / 2, 0].map(tidy);
}

/** Other values of the same type, the most natural slip first. */
export function nearValues(value: unknown): unknown[] {
  if (typeof value === 'boolean') return [!value];
  if (typeof value === 'number') return nearNumbers(value).filter((near) => near !== value);
  if (typeof value !== 'string') return [];
  return [...ALPHABETS.flatMap((alphabet) => nudged(value, alphabet)), `${value}x`];
}
