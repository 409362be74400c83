import { distance } from 'fastest-levenshtein';

function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+|\p{N}+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

function swapsNeighbours(one: string, other: string): boolean {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return one.slice(0, at) + one.charAt(at + 1) + one.charAt(at) + one.slice(at + 2) === other;
}

/** A number, a short word or another first letter, as in get and set, makes another word. */
function isMistyped(one: string, other: string): boolean {
  if (Math.max(one.length, other.length) < 3 || /\p{N}/u.test(one + other)) return false;
  if (swapsNeighbours(one, other)) return true;
  const [apart, isAsLong] = [distance(one, other), one.length === other.length];
  if (apart === 1) return one[0] === other[0] || !isAsLong;
  // Two changes inside a word, as in payed. Two that keep its length make another, as in deleted and delayed.
  return (
    apart === 2 &&
    !isAsLong &&
    one[0] === other[0] &&
    one.at(-1) === other.at(-1) &&
    one.length > 3 &&
    other.length > 3
  );
}

function isSlip(given: readonly string[], known: readonly string[]): boolean {
  if (given.length !== known.length) {
    const [one, other] = [given.join(''), known.join('')];
    return one === other || (distance(one, other) === 1 && isMistyped(one, other));
  }
  const differing = given.flatMap((word, at) => (word === known[at] ? [] : [[word, known[at] ?? '']]));
  return differing.length <= 2 && differing.every(([one = '', other = '']) => isMistyped(one, other));
}

/**
 * The name that `name` is a slip of the finger for, where no list has every name. That asks for more likeness than a
 * suggestion does: `order.rejected` is a name of its own beside `order.accepted`, and so is `unpaid` beside `paid`.
 */
export function slipFor(name: string, known: Iterable<string>): string | undefined {
  const words = wordsOf(name);
  if (words.length === 0) return undefined;
  for (const candidate of known)
    if (candidate !== name && isSlip(words, wordsOf(candidate))) return candidate;
  return undefined;
}
