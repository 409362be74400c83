import { holdsRedacted } from '@rehearsal/shapes';
import { getField, isPlainObject, mapFields, REDACTED } from '@rehearsal/support';

// A recorded request with markers in it is a template: each marker stands for whatever is sent in its place.

type Place = readonly string[];

/** What keeps two redacted keys of one object apart. */
const KEY_NUMBER = / \d+$/;

function fitsText(template: string, text: string): boolean {
  const [first = '', ...pieces] = template.split(REDACTED);
  const last = pieces.pop();
  if (last === undefined || !text.startsWith(first)) return text === template;
  let from = first.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.slice(from).endsWith(last);
}

/** `template` with what `asked` has in place of each marker, wherever that fits. */
export function filledFrom(template: unknown, asked: unknown): unknown {
  if (template === REDACTED) return asked === undefined ? template : asked;
  if (typeof template === 'string') {
    const isText = typeof asked === 'string' || typeof asked === 'number';
    return isText && holdsRedacted(template) && fitsText(template, String(asked)) ? asked : template;
  }
  if (Array.isArray(template))
    return template.map((entry, index) => filledFrom(entry, getField(asked, String(index))));
  if (!isPlainObject(template) || !isPlainObject(asked)) return template;
  const unclaimed = new Set(Object.keys(asked).filter((name) => !Object.hasOwn(template, name)));
  return Object.fromEntries(
    Object.entries(template).map(([written, field]) => {
      const name =
        (holdsRedacted(written) &&
          [...unclaimed].find((one) => fitsText(written.replace(KEY_NUMBER, ''), one))) ||
        written;
      unclaimed.delete(name);
      return [name, filledFrom(field, getField(asked, name))];
    }),
  );
}

/** The texts that hold a marker, and the objects with one in a key. */
export function openPlaces(template: unknown, place: Place = []): Place[] {
  if (typeof template === 'string') return holdsRedacted(template) ? [place] : [];
  if (!isPlainObject(template) && !Array.isArray(template)) return [];
  if (holdsRedacted(Object.keys(template))) return [place];
  return Object.entries(template).flatMap(([name, field]) => openPlaces(field, [...place, name]));
}

/** `value` with nothing at these places, so that it equals that of each template which it may fit. */
export function blankedAt(places: readonly Place[], value: unknown): unknown {
  if (places.length === 0) return value;
  if (places.some(({ length }) => length === 0)) return null;
  const below = new Map<string | undefined, Place[]>();
  for (const [step, ...rest] of places)
    below
      .set(step, below.get(step) ?? [])
      .get(step)
      ?.push(rest);
  const blank = (field: unknown, name: string | number): unknown =>
    blankedAt(below.get(String(name)) ?? [], field);
  if (Array.isArray(value)) return value.map(blank);
  return isPlainObject(value) ? mapFields(value, blank) : value;
}
