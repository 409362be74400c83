import type { BinaryShape, NumberShape, StringShape } from '../shape';
import { AWKWARD_CHARACTERS } from './characters';
import type { Choices } from './choices';
import { formattedText, isNameFormat } from './formatted-text';
import { clampToGrid, numberAt, numberFromPattern, numberGrid } from './number-grid';
import { PLAUSIBLE } from './plausible-style';
import type { Site, Style } from './style';
import { textMatching } from './text-matching';

/** A maximum length is tried as a boundary only up to this. */
const LONGEST_FILLED = 4096;
const USUAL_EXTRA_LENGTH = 12;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCXYZ'];
const FREE_CHARACTERS = [...LETTERS, ...'0123456789   .-_', ...AWKWARD_CHARACTERS];

const EDGE_DATES = ['1970-01-01', '2000-02-29', '1999-12-31', '2038-01-19', '9999-12-31'];
const EDGE_TIMES = ['00:00:00Z', '23:59:59Z', '23:59:59.999Z', '12:00:00+14:00', '12:00:00-03:30'];

function edgeOfFormat(format: string | undefined, choices: Choices): string | undefined {
  if (format === 'date') return choices.pick(EDGE_DATES);
  if (format === 'time') return choices.pick(EDGE_TIMES);
  const isDateTime = format === 'dateTime' || format === 'date-time';
  return isDateTime ? `${choices.pick(EDGE_DATES)}T${choices.pick(EDGE_TIMES)}` : undefined;
}

function lengthBetween(least: number, most: number, choices: Choices): number {
  const spare = Math.max(0, Math.min(most - least, most <= LONGEST_FILLED ? Infinity : 300));
  return (
    least +
    choices.decide(spare, (random) => {
      if (random.chance(0.3)) return random.pick([0, 0, spare]);
      return random.integer(0, Math.min(spare, USUAL_EXTRA_LENGTH));
    })
  );
}

function freeText(alphabet: readonly string[], least: number, most: number, choices: Choices): string {
  const length = lengthBetween(least, most, choices);
  const characters: string[] = [];
  for (let index = 0; index < Math.min(length, USUAL_EXTRA_LENGTH * 2); index++) {
    // Always kept at first; the decision lets shrinking drop a character from the middle.
    if (choices.at(index).chance(1)) characters.push(choices.at(`c${index}`).pick(alphabet));
  }
  const missing = length > USUAL_EXTRA_LENGTH * 2 ? length - characters.length : least - characters.length;
  return characters.join('') + 'a'.repeat(Math.max(0, missing));
}

function string(shape: StringShape, site: Site): string {
  const { choices, attempt } = site;
  const { format, patterns = [], minLength = 0, maxLength = Infinity } = shape;
  if (attempt >= 20) return PLAUSIBLE.string(shape, { ...site, attempt: attempt - 20 });
  const formatted = formattedText(format, choices.at('format'), attempt);
  if (formatted !== undefined) return (choices.chance(0.4) && edgeOfFormat(format, choices)) || formatted;
  if (patterns.length > 0) {
    const length = choices.chance(0.3)
      ? lengthBetween(minLength, maxLength, choices.at('length'))
      : undefined;
    const lengths = [length ?? minLength, length ?? maxLength] as const;
    const varied = !isNameFormat(format) && choices.chance(0.5);
    return textMatching(choices.pick(patterns), { lengths, varied, repeats: [0, 10] }, choices.at('text'));
  }
  if (isNameFormat(format)) return freeText(LETTERS, Math.max(1, minLength), maxLength, choices);
  const text = freeText(FREE_CHARACTERS, minLength, maxLength, choices);
  // Decoding would drop these spaces from a token.
  return format === 'token' ? text.replace(/^ | $| (?= )/g, '_') : text;
}

/** Where an unbounded number is likely to overflow somebody's variable. */
const MACHINE_LIMITS = [2n ** 31n - 1n, 2n ** 31n, 2n ** 53n - 1n, 2n ** 53n + 1n, 2n ** 63n - 1n];

function number(shape: NumberShape, site: Site): number | string | undefined {
  const { choices } = site;
  const grid = numberGrid(shape, choices.pick([0, 2, Math.min(shape.fractionDigits ?? 3, 20)]));
  const fromPattern = numberFromPattern(shape, site);
  if (grid === undefined || fromPattern !== undefined) return fromPattern;
  const isFloating = shape.precision === 'float' || shape.precision === 'double';
  if (choices.chance(isFloating ? 0.05 : 0)) return choices.at('special').pick([Infinity, -Infinity, NaN]);

  // Every number is a distance from the simplest one, so a bound that fails shrinks to the first number that does.
  const origin = clampToGrid(grid, 0n);
  const goesDown = origin === grid.last || (origin !== grid.first && choices.chance(0.35));
  const bound = goesDown ? grid.first : grid.last;
  const span = bound === undefined ? undefined : goesDown ? origin - bound : bound - origin;
  const usualLimits = shape.precision === 'exact' ? MACHINE_LIMITS : [999_999n];
  const edges = span === undefined ? usualLimits : [span, span, span > 0n ? span - 1n : 0n];
  const farthest = Number(span ?? usualLimits.at(-1));
  const most = Math.min(farthest, Number.MAX_SAFE_INTEGER);
  const distance = choices.at('distance').decide(most, (random) => {
    if (random.chance(0.3)) return Math.min(most, Number(random.pick(edges)));
    return random.integer(0, Math.min(most, random.pick([0, 1, 10, 1000, 999_999])));
  });
  // A distance is only a number; its largest stands for the edges that lie beyond.
  const beyond = edges.filter((edge) => edge >= distance);
  const exact = distance === Number.MAX_SAFE_INTEGER ? choices.at('edge').pick(beyond) : BigInt(distance);
  return numberAt(shape, grid, goesDown ? origin - exact : origin + exact);
}

function binary({ minLength = 0, maxLength = Infinity }: BinaryShape, { choices }: Site): Buffer {
  const length = lengthBetween(minLength, maxLength, choices);
  const start = Array.from({ length: Math.min(length, USUAL_EXTRA_LENGTH) }, () => choices.integer(0, 255));
  return length === 0 ? Buffer.alloc(0) : Buffer.alloc(length, Buffer.from(start));
}

/** Values that find faults: empty and full, least and most, absent and null, and text that needs escaping. */
export const BOUNDARY: Style = {
  prefersExamples: false,
  optional: () => 0.65,
  another: 0.4,
  mostExtra: 4,
  extreme: 0.15,
  string,
  number,
  binary,
};
