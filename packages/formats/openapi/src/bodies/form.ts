import { Outline } from '@rehearsal/json-schema';
import { getField, isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Media } from '../model/operation-model';
import { EXPLODED, Pairs, writePairs } from '../parameters/pairs';
import { textOfValue, typedText } from '../parameters/typed-text';

/** A field with no style of its own repeats if it is an array, and is JSON if it is an object. */
export function writeForm(value: PlainObject, encoding: Media['encoding']): string {
  const pairs = Object.entries(value).flatMap(([name, field]) => {
    const { serialization, contentType = '' } = encoding?.get(name) ?? {};
    const isJson = !serialization && (isPlainObject(field) || contentType.includes('json'));
    return writePairs(name, isJson ? textOfValue(field) : field, serialization ?? EXPLODED);
  });
  return pairs.join('&');
}

/** A required array that has no entries leaves no trace in a form or in XML. */
export function withEmptyArrays(fields: PlainObject, outline: Outline): PlainObject {
  for (const name of outline.required) {
    const isLost = getField(fields, name) === undefined && outline.field(name).types.has('array');
    if (isLost) setField(fields, name, []);
  }
  return fields;
}

export function readForm(
  text: string,
  outline: Outline,
  encoding: Media['encoding'],
  maxDepth: number,
): unknown {
  const pairs = new Pairs(text.split('&'));
  const fields: PlainObject = {};
  const isSpread = (name: string): number => {
    const how = encoding?.get(name)?.serialization;
    return Number(how !== undefined && Pairs.isSpread(how, outline.field(name)));
  };
  for (const name of [...outline.fieldNames].sort((left, right) => isSpread(left) - isSpread(right))) {
    const how = encoding?.get(name)?.serialization;
    const tree = how
      ? pairs.take(name, how, outline.field(name))
      : (pairs.take(name, EXPLODED, Outline.ANY) ?? pairs.takeDeep(name));
    if (tree !== undefined) setField(fields, name, tree);
  }
  return typedText(withEmptyArrays({ ...fields, ...pairs.takeRest() }, outline), outline, maxDepth);
}
