import { exactNumber, getField, isPlainObject, REDACTED } from '@rehearsal/support';
import { fits } from '../checking/fits';
import { fieldsByName, fieldsIn } from '../content-model';
import { optionsOf } from '../describe-shape';
import type { ObjectShape, Shape } from '../shape';
import { isRestrictingFormat } from './formatted-text';
import { ifItFits } from './nothing-fits';
import { siteOfField } from './object-generator';
import { PLAUSIBLE } from './plausible-style';
import { seededSite } from './sample-shape';
import { secretText, STAND_IN_FORMS } from './stand-in-text';
import type { Site } from './style';
import { ValueGenerator } from './value-generator';

const ANY: Shape = { kind: 'any' };
const ATTEMPTS = 20;
/** The name before a value in a query, a cookie, JSON, XML or a line of text. */
const NAME_BEFORE = /([A-Za-z][\w-]*)[^\w]*$/;
const LONGEST_NAME = 60;
/** A redacted key is numbered, to keep it apart from the others of its object. */
const KEY_NUMBER = /(\[redacted\].*) \d+$/;

/** Whether redaction has left its marker anywhere in a value. */
export function holdsRedacted(value: unknown): boolean {
  if (typeof value === 'string' || Buffer.isBuffer(value)) return value.includes(REDACTED);
  if (Array.isArray(value)) return value.some(holdsRedacted);
  return isPlainObject(value) && Object.entries(value).some(holdsRedacted);
}

function fillText(text: string, { choices, names }: Site, form: number): string {
  if (text === REDACTED) return secretText(names, choices, form, false);
  const pieces = text.split(REDACTED);
  const secretAfter = (piece: string): string => {
    const name = NAME_BEFORE.exec(piece.slice(-LONGEST_NAME))?.[1];
    return secretText(name === undefined ? names : [name], choices, form, true);
  };
  return pieces
    .map((piece, index) => (index < pieces.length - 1 ? piece + secretAfter(piece) : piece))
    .join('');
}

function fillLeaf(shape: Shape, text: string, site: Site): unknown {
  const options = optionsOf(shape).filter(({ kind }) => kind !== 'null');
  const hasFormat = options.some((option) => option.kind === 'string' && isRestrictingFormat(option.format));
  const forms = text !== REDACTED ? STAND_IN_FORMS : hasFormat || site.attempt > 0 ? 0 : 1;
  for (let form = 0; form < forms; form++) {
    const filled = fillText(text, site, form);
    const isNumber = /^[1-9]\d*$/.test(filled) && options.every(({ kind }) => kind === 'number');
    const candidate = isNumber ? exactNumber(filled) : filled;
    if (fits(shape, candidate)) return candidate;
  }
  return ifItFits(() => new ValueGenerator(PLAUSIBLE).generate(shape, site)) ?? fillText(text, site, 0);
}

function fillField(shape: Shape, name: string, given: unknown, site: Site): unknown {
  const at = siteOfField(site, name);
  if (shape.kind !== 'object') return fill(ANY, given, at);
  const [field] = fieldsByName(shape).get(name) ?? [];
  if (field === undefined) return fill(shape.additional ?? ANY, given, at);
  return fill(field.repeated ? { kind: 'array', items: field.shape } : field.shape, given, at);
}

function fillOption(shape: Shape, value: object, site: Site): unknown {
  if (Array.isArray(value)) {
    return value.map((entry, index) =>
      fill(shape.kind === 'array' ? (shape.prefix?.[index] ?? shape.items) : ANY, entry, site),
    );
  }
  const { narrow, reserved, keys, content } = shape as Partial<ObjectShape>;
  // A value whose type is hidden can only be replaced as a whole.
  if (
    narrow &&
    content &&
    fieldsIn(content).some(({ name, synthetic }) => !synthetic && holdsRedacted(getField(value, name)))
  )
    return new ValueGenerator(PLAUSIBLE).generate(shape, site);
  const narrowed = narrow?.(value) ?? shape;
  const fillKey = (name: string): string =>
    keys && keys.kind !== 'string' && holdsRedacted(name)
      ? String(fillLeaf(keys, REDACTED, { ...site, choices: site.choices.at(name) }))
      : fillText(name.replace(KEY_NUMBER, '$1'), site, 1);
  // Nothing can stand in for bytes that the schema does not describe.
  const kept = Object.entries(value).filter(([name, given]) => name !== reserved || !holdsRedacted(given));
  return Object.fromEntries(
    kept.map(([name, given]) => [fillKey(name), fillField(narrowed, name, given, site)]),
  );
}

function fill(shape: Shape, value: unknown, site: Site): unknown {
  if (!holdsRedacted(value)) return value;
  if (typeof value === 'string') return fillLeaf(shape, value, site);
  if (Buffer.isBuffer(value)) return Buffer.from(fillText(value.toString('latin1'), site, 0), 'latin1');
  const options = optionsOf(shape).filter(({ kind }) => kind === (Array.isArray(value) ? 'array' : 'object'));
  // Stand-ins that each fit may not fit together, as in a list of unique entries.
  const attempts = shape.kind === 'array' && shape.unique && site.attempt === 0 ? ATTEMPTS : 1;
  let first: unknown;
  for (let tried = 0; tried < attempts; tried++) {
    for (const option of options) {
      const filled = fillOption(option, value as object, { ...site, attempt: site.attempt + tried });
      if ((options.length === 1 && attempts === 1) || fits(shape, filled)) return filled;
      first ??= filled;
    }
  }
  return first ?? fillOption(ANY, value as object, site);
}

/** A redacted value, with something that fits `shape` and suits its name for each marker. It is the same every time. */
export function withStandIns(shape: Shape | undefined, value: unknown, name = ''): unknown {
  return fill(shape ?? ANY, value, siteOfField(seededSite({}, 1), name));
}

/** The same for text of which no schema is known. */
export function standInText(text: string, name = ''): string {
  return withStandIns(undefined, text, name) as string;
}
