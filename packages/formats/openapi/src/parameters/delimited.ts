import { allowsScalar, textOfValue, type Outline } from '@rehearsal/json-schema';
import { isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Serialization } from '../model/operation-model';
import { IN_HEADER, type Escaping } from './escaping';

// The styles that make one piece of text of a value: all those of paths and headers, and the unexploded ones.

const DELIMITERS = new Map([
  ['spaceDelimited', ' '],
  ['pipeDelimited', '|'],
  ['tabDelimited', '\t'],
]);

function delimiterOf({ style, explode }: Serialization): string {
  if (explode && style === 'label') return '.';
  return explode && style === 'matrix' ? ';' : (DELIMITERS.get(style) ?? ',');
}

export function joinValue(value: unknown, how: Serialization, escaping: Escaping): string {
  const delimiter = delimiterOf(how);
  const write = (entry: unknown): string => {
    const text = escaping.write(textOfValue(entry));
    return delimiter === '.' ? text.replaceAll('.', '%2E') : text;
  };
  const between = ',.;'.includes(delimiter) ? delimiter : escaping.write(delimiter);
  if (Array.isArray(value)) return value.map(write).join(between);
  if (!isPlainObject(value)) return escaping.write(textOfValue(value));
  return Object.entries(value)
    .map((pair) => pair.map(write).join(how.explode ? '=' : between))
    .join(between);
}

export function splitPair(pair: string): [name: string, value: string] {
  const equals = pair.indexOf('=');
  return equals < 0 ? [pair, ''] : [pair.slice(0, equals), pair.slice(equals + 1)];
}

/** Gives text, or an array or an object of texts. */
export function splitValue(raw: string, how: Serialization, outline: Outline, escaping: Escaping): unknown {
  const { types } = outline;
  const whole = escaping.read(raw);
  if (!types.has('array') && !types.has('object')) return whole;
  const delimiter = delimiterOf(how);
  // Many clients escape the delimiter as well. Where some are bare, though, the escaped ones are data.
  const isBare = raw.includes(delimiter) || '.;'.includes(delimiter) || escaping === IN_HEADER;
  const read = isBare ? escaping.read : (text: string) => text;
  const pieces = raw === '' ? [] : (isBare ? raw : whole).split(delimiter);
  const isPaired = how.explode ? pieces.every((piece) => piece.includes('=')) : pieces.length % 2 === 0;
  if (allowsScalar(outline) && pieces.length < 2 && !(isPaired && raw !== '')) return whole;
  if (types.has('array')) return pieces.map(read);
  if (!isPaired) return whole;
  const flat = (how.explode ? pieces.flatMap(splitPair) : pieces).map(read);
  const fields: PlainObject = {};
  for (let index = 0; index < flat.length; index += 2) setField(fields, flat[index] ?? '', flat[index + 1]);
  return fields;
}
