import { Outline, textOfValue, typedText, withEmptyArrays } from '@rehearsal/json-schema';
import { isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Media } from '../model/operation-model';
import { EXPLODED, Pairs, writePairs } from '../parameters/pairs';

/** A field with no style of its own repeats if it is an array, and is JSON if it is an object. */
export function writeForm(value: PlainObject, encoding: Media['encoding']): string {
  const pairs = Object.entries(value).flatMap(([name, field]) => {
    const { serialization, contentType = '' } = encoding?.get(name) ?? {};
    const isJson = !serialization && (isPlainObject(field) || contentType.includes('json'));
    return writePairs(name, isJson ? textOfValue(field) : field, serialization ?? EXPLODED);
  });
  return pairs.join('&');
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
