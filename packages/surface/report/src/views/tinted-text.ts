import type { ComparedFields } from '@rehearsal/metamorphic';
import { isPlainObject, splitPath, toStorable } from '@rehearsal/support';
import type { TintedText } from '../report-data';
import { LONGEST_TEXT } from './clip';

/** How many lines of a stretch are kept at each end, if the whole is too long to show. */
const KEPT_LINES = 20;

type Tint = TintedText[number]['tint'];

interface Stretch {
  readonly tint: Tint;
  readonly lines: string[];
}

function shorten({ tint, lines }: Stretch): Stretch {
  const skipped = lines.length - 2 * KEPT_LINES;
  const kept = skipped > 1 ? lines.toSpliced(KEPT_LINES, skipped, `[${skipped} lines left out]`) : lines;
  return { tint, lines: kept.map((line) => (line.length > 1000 ? `${line.slice(0, 1000)}…` : line)) };
}

/** What is tinted must show, so a long value loses the middle of its stretches before it loses its end. */
function withinLength(stretches: readonly Stretch[]): TintedText {
  const length = stretches.reduce((sum, { lines }) => sum + lines.join('\n').length, 0);
  let room = LONGEST_TEXT;
  const all = (length > room ? stretches.map(shorten) : stretches).map(({ tint, lines }) => ({
    tint,
    text: lines.join('\n'),
  }));
  const kept = all.filter(({ text }, place) => (room -= text.length) >= 0 || place === 0);
  return kept.length < all.length ? [...kept, { text: '[the rest is left out]' }] : kept;
}

/** A redacted value as JSON, with each line tinted by its field. */
export function tintedText(value: unknown, { isCompared, differing }: ComparedFields): TintedText {
  const exact = new Set(differing.map((steps) => steps.join('.')));
  // A secret's marker may stand for the whole object in which a field differs.
  const above = new Set(
    differing.flatMap((steps) => steps.map((_, depth) => steps.slice(0, depth).join('.'))),
  );
  const stretches: Stretch[] = [];
  const add = (line: string, tint: Tint): void => {
    const last = stretches.at(-1);
    if (last && last.tint === tint) last.lines.push(line);
    else stretches.push({ tint, lines: [line] });
  };
  const write = (
    part: unknown,
    steps: string[],
    indent: string,
    name: string,
    end: string,
    isWithin: boolean,
  ): void => {
    const isList = Array.isArray(part);
    const fields =
      isList || isPlainObject(part) ? Object.entries(part).filter(([, one]) => one !== undefined) : [];
    const path = steps.join('.');
    const differs = isWithin || exact.has(path) || (typeof part === 'string' && above.has(path));
    const tint = differs ? 'differing' : isCompared(steps) ? 'compared' : undefined;
    if (fields.length === 0) {
      const text = typeof part === 'string' && indent === '' ? part : JSON.stringify(toStorable(part));
      return add(`${indent}${name}${text ?? 'nothing'}${end}`, tint);
    }
    add(`${indent}${name}${isList ? '[' : '{'}`, tint);
    for (const [place, [key, field]] of fields.entries()) {
      const [label, comma] = [isList ? '' : `${JSON.stringify(key)}: `, place < fields.length - 1 ? ',' : ''];
      write(field, [...steps, ...splitPath(key)], `${indent}  `, label, comma, differs);
    }
    add(`${indent}${isList ? ']' : '}'}${end}`, tint);
  };
  write(value, [], '', '', '', false);
  return withinLength(stretches);
}
