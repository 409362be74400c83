import { isPlainObject, mapFields } from '@rehearsal/support';
import { ExactNumber, numberFrom } from '../json/exact-number';
import { parseExactJson } from '../json/parse-json';
import { writeExactJson } from '../json/write-json';
import type { Outline } from '../schema/outline';

// Outside JSON every value travels as text, and only its schema says what it is.

const NUMBER = /^([+-]?)0*(\d+(?:\.\d+)?(?:e[+-]?\d+)?)$/i;

/** No style says how to write a structure inside another, so it is JSON. */
export function textOfValue(value: unknown): string {
  if (value === null) return '';
  if (value instanceof ExactNumber) return value.text;
  if (Buffer.isBuffer(value)) return value.toString();
  return typeof value === 'string' ? value : writeExactJson(value);
}

/** The text itself if it is not JSON, for validation to complain of. */
export function jsonOrText(text: string, maxDepth: number): unknown {
  try {
    return parseExactJson(text, maxDepth);
  } catch {
    return text;
  }
}

export function allowsScalar({ types }: Outline): boolean {
  return types.size === 0 || [...types].some((type) => !['array', 'object', 'null'].includes(type));
}

function typedScalar(text: string, outline: Outline, maxDepth: number): unknown {
  const { types } = outline;
  const trimmed = text.trim();
  const number = outline.isNumeric ? NUMBER.exec(trimmed) : null;
  if (number) return numberFrom((number[1] === '-' ? '-' : '') + number[2]);
  if (types.has('boolean') && /^(true|false)$/i.test(trimmed)) return trimmed.toLowerCase() === 'true';
  if (types.has('string')) return text;
  if (types.has('null') && (trimmed === '' || trimmed === 'null')) return null;
  const isJson = (types.has('object') && trimmed[0] === '{') || (types.has('array') && trimmed[0] === '[');
  return isJson ? jsonOrText(text, maxDepth) : text;
}

/** Strings, and arrays and objects of them, as the types that the schema gives. What does not fit stays text. */
export function typedText(tree: unknown, outline: Outline, maxDepth: number): unknown {
  const asEntries = (entries: unknown[]): unknown[] =>
    entries.map((entry, index) => typedText(entry, outline.entry(index), maxDepth));
  const wantsArray = outline.types.has('array');
  if (Array.isArray(tree)) return asEntries(tree);
  if (isPlainObject(tree)) {
    if (wantsArray && Object.keys(tree).every((key) => /^\d+$/.test(key)))
      return asEntries(Object.values(tree));
    return mapFields(tree, (field, name) => typedText(field, outline.field(name), maxDepth));
  }
  if (typeof tree !== 'string') return tree;
  const value = typedScalar(tree, outline, maxDepth);
  return value === tree && wantsArray && !allowsScalar(outline) ? asEntries([tree]) : value;
}
