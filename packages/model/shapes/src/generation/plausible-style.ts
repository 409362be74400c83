import { divideScaled } from '../scaled-decimal';
import type { BinaryShape, NumberShape, StringShape } from '../shape';
import { digits, formattedText, isNameFormat, otherSpelling } from './formatted-text';
import { clampToGrid, numberAt, numberFromPattern, numberGrid } from './number-grid';
import { plausibleText } from './plausible-text';
import type { Site, Style } from './style';
import { textMatching } from './text-matching';
import { subjectOf, WORDS } from './vocabulary';

const USUAL_RANGES: readonly (readonly [subject: RegExp, least: number, most: number])[] = [
  [/\b(lat|latitude)$/, -60, 60],
  [/\b(lon|lng|longitude)$/, -120, 120],
  [/\byear$/, 2020, 2026],
  [/\b(month|hour)$/, 1, 12],
  [/\bday$/, 1, 28],
  [/\bage$/, 18, 80],
  [/\bport$/, 1024, 9999],
  [/\b(rating|stars|priority|page|version|level)$/, 1, 5],
  [/\b(quantity|qty|count|size|limit|offset|index)$/, 1, 10],
  [/\b(zip|zip code|postal code)$/, 10_000, 99_999],
  [/\b(id|number|no)$/, 1, 9999],
];

function withinLengths(text: string, { minLength = 0, maxLength = Infinity }: StringShape): string {
  const cut = text.length > maxLength ? text.slice(0, maxLength).trimEnd() : text;
  return cut.padEnd(minLength, cut.replace(/\W/g, '') || 'x');
}

function string(shape: StringShape, { choices, names, attempt }: Site): string {
  const { patterns = [], minLength = 0, maxLength = Infinity } = shape;
  const formatted = formattedText(shape.format, choices, attempt);
  // What suits the name or the format gets the first try, and further ones in case no match of the pattern will do.
  if (patterns.length > 0 && attempt % (formatted === undefined ? 8 : 2) !== 0) {
    const lengths = [Math.max(minLength, Math.min(1, maxLength)), maxLength] as const;
    const repeats = attempt < 10 ? ([3, 8] as const) : ([0, 14] as const);
    return textMatching(choices.pick(patterns), { lengths, repeats, varied: attempt > 20 }, choices);
  }
  if (formatted !== undefined && patterns.length > 0 && attempt > 0 && attempt % 4 === 0) {
    const respelled = Array.from({ length: 10 }, () => otherSpelling(formatted, shape.format, choices));
    const fitting = respelled.find((text) => text !== formatted && patterns.every((one) => one.test(text)));
    if (fitting !== undefined) return fitting;
  }
  if (formatted !== undefined) return attempt < 20 ? formatted : withinLengths(formatted, shape);
  const isFree = !isNameFormat(shape.format) && attempt < 10;
  const text = isFree ? plausibleText(subjectOf(names, shape.name), choices) : choices.pick(WORDS);
  // Cutting an address short could turn it into somebody's real one.
  const usable = text.length > maxLength && text.includes('example.com') ? choices.pick(WORDS) : text;
  return withinLengths(
    attempt < 20 ? usable : `${usable.slice(0, choices.integer(1, 4))}${digits(choices, 4)}`,
    shape,
  );
}

function number(shape: NumberShape, site: Site): number | string | undefined {
  const grid = numberGrid(shape, site.attempt % 4 === 2 ? 0 : 2);
  const fromPattern = numberFromPattern(shape, site);
  if (grid === undefined || fromPattern !== undefined) return fromPattern;
  const subjects = subjectOf(site.names, shape.name);
  const [, least = 1, most = 100] =
    USUAL_RANGES.find(([name]) => subjects.some((one) => name.test(one))) ?? [];
  const indexOf = (value: number): bigint =>
    divideScaled({ units: BigInt(value), scale: 0 }, grid.step).floor;
  const from = clampToGrid(grid, indexOf(least) || 1n);
  const to = clampToGrid(grid, indexOf(most * (site.attempt < 10 ? 1 : 100)));
  if (to > from)
    return numberAt(
      shape,
      grid,
      from + BigInt(site.choices.integer(0, Number(to - from > 1e9 ? 1e9 : to - from))),
    );
  // The usual range lies outside the bounds, so stay near the nearer one.
  const inward = BigInt(site.choices.integer(0, 100)) * (from === grid.last ? -1n : 1n);
  const size = grid.first === undefined || grid.last === undefined ? 101n : grid.last - grid.first + 1n;
  return numberAt(shape, grid, from + (inward % size));
}

function binary({ minLength = 0, maxLength = Infinity }: BinaryShape, { choices }: Site): Buffer {
  const text = `sample ${choices.pick(WORDS)}`;
  return Buffer.alloc(Math.max(minLength, Math.min(maxLength, text.length)), text);
}

/** Values that a person might have written. Near the top of a message, every optional field is there. */
export const PLAUSIBLE: Style = {
  prefersExamples: true,
  optional: ({ names, attempt }) => (attempt > 0 ? 0.5 : names.length <= 2 ? 1 : 0.85),
  another: 0.5,
  mostExtra: 2,
  extreme: 0,
  string,
  number,
  binary,
};
