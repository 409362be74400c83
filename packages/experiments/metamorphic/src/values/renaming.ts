import { fingerprint, type Outline } from './outline';
import { pairKeys } from './pair-up';

export interface Renaming {
  /** For each of the first list, the place of its partner in the second. */
  readonly partners: readonly (number | undefined)[];
  /** `content`: they differ even with the ids left out. `ids`: no renaming turns one into the other. */
  readonly conflict: 'content' | 'ids' | undefined;
}

/** Describes each outline by its colour so far, and by where else its ids stand. */
function refine(
  outlines: readonly Outline[],
  colours: readonly number[],
  colourOf: (text: string) => number,
): number[] {
  const uses = new Map<string, string[]>();
  outlines.forEach(({ ids }, place) => {
    for (const { id, slot } of ids) {
      if (!uses.has(id)) uses.set(id, []);
      uses.get(id)?.push(`${colours[place]} ${slot}`);
    }
  });
  const idColours = new Map([...uses].map(([id, places]) => [id, colourOf(places.sort().join('\n'))]));
  return outlines.map(({ ids }, place) =>
    colourOf(
      [colours[place], ...ids.map(({ id, slot }) => `${slot} ${idColours.get(id)}`).sort()].join('\n'),
    ),
  );
}

/**
 * Pairs two unordered lists up to a renaming of their ids, by colour refinement. A conflict is always a real one.
 * It can miss one only between lists so symmetric that no item's surroundings tell it apart, and never takes long.
 */
export function findRenaming(
  first: readonly Outline[],
  second: readonly Outline[],
  hidesNumbers = false,
): Renaming {
  const palette = new Map<string, number>();
  const colourOf = (text: string): number => palette.get(text) ?? palette.set(text, palette.size).size - 1;
  const start = (outlines: readonly Outline[]): number[] =>
    outlines.map(({ value }) => colourOf(fingerprint(value, hidesNumbers)));
  let [left, right] = [start(first), start(second)];
  for (let round = 0, classes = 0; ; round++) {
    const partners = pairKeys(left, right);
    if (left.length !== right.length || partners.includes(undefined)) {
      return { partners, conflict: round === 0 ? 'content' : 'ids' };
    }
    if (new Set(left).size === classes) return { partners, conflict: undefined };
    classes = new Set(left).size;
    [left, right] = [refine(first, left, colourOf), refine(second, right, colourOf)];
  }
}
