import type { Direction } from '@rehearsal/contract';
import { mapFields, type PlainObject } from '@rehearsal/support';
import { patternOf } from '../patterns/pattern';
import { countIn, listIn, objectIn, textsIn } from '../references/nodes';
import { declaredTypes } from '../schema/json-types';
import { restOf, tupleOf, type Schema } from '../schema/schema';

/** Gives the ajv schema that hands a value on to one of ours. */
export type Delegate = (schema: Schema) => PlainObject;

const COUNTS = ['Length', 'Items', 'Properties', 'Contains'].flatMap((what) => [`min${what}`, `max${what}`]);
const SUBSCHEMAS = ['not', 'if', 'then', 'else', 'contains', 'propertyNames', 'additionalProperties'];

/** Whether the property has no place in a message that goes this way. */
export function isHidden(property: Schema, direction: Direction | undefined): boolean {
  return direction !== undefined && property.has(direction === 'request' ? 'readOnly' : 'writeOnly');
}

function keywordsOfPart(part: PlainObject, inner: (node: unknown) => unknown): PlainObject {
  const keywords: PlainObject = {};
  for (const name of COUNTS) if (countIn(part[name]) !== undefined) keywords[name] = countIn(part[name]);
  for (const name of SUBSCHEMAS) if (part[name] !== undefined) keywords[name] = inner(part[name]);
  for (const name of ['properties', 'patternProperties', 'dependentSchemas']) {
    if (part[name] !== undefined) keywords[name] = mapFields(objectIn(part[name]), inner);
  }
  for (const name of ['dependencies', 'dependentRequired']) {
    if (part[name] === undefined) continue;
    keywords[name] = mapFields(objectIn(part[name]), (needs) =>
      Array.isArray(needs) ? needs : inner(needs),
    );
  }
  if (tupleOf(part).length > 0) keywords.prefixItems = tupleOf(part).map(inner);
  if (restOf(part) !== undefined) keywords.items = inner(restOf(part));
  if (part.uniqueItems === true) keywords.uniqueItems = true;
  if (typeof part.format === 'string') keywords.format = part.format;
  if (typeof part.pattern === 'string' && patternOf(part.pattern)) keywords.pattern = part.pattern;
  return keywords;
}

/** `unevaluatedProperties` and `unevaluatedItems`, taking every conditional branch as evaluated. */
function unevaluated(schema: Schema, inner: (node: unknown) => unknown): PlainObject[] {
  return schema.nodes.flatMap((node) => {
    const { unevaluatedProperties, unevaluatedItems } = schema.set.keywordsOf(node);
    if (unevaluatedProperties === undefined && unevaluatedItems === undefined) return [];
    const branches = schema.parts.flatMap((part) => [
      ...listIn(part.anyOf),
      ...Object.values(objectIn(part.dependentSchemas)),
      ...[part.if, part.then, part.else],
    ]);
    const seen = schema.and(...branches);
    const allowAll = (keyword: string): PlainObject =>
      mapFields(Object.assign({}, ...seen.all(keyword)) as PlainObject, () => true);
    const keywords: PlainObject = {};
    if (unevaluatedProperties !== undefined && seen.first('additionalProperties') === undefined) {
      keywords.properties = allowAll('properties');
      keywords.patternProperties = allowAll('patternProperties');
      keywords.additionalProperties = inner(unevaluatedProperties);
    }
    if (unevaluatedItems !== undefined && seen.entry().nodes.length === 0 && !seen.first('contains')) {
      if (seen.tupleLength > 0) keywords.prefixItems = Array<boolean>(seen.tupleLength).fill(true);
      keywords.items = inner(unevaluatedItems);
    }
    return [keywords];
  });
}

/** One level of a schema whose choices are made, in JSON Schema 2020-12. Numeric bounds are checked elsewhere. */
export function ajvKeywords(
  schema: Schema,
  direction: Direction | undefined,
  delegate: Delegate,
): PlainObject {
  const inner = (node: unknown): unknown =>
    typeof node === 'boolean' ? node : delegate(schema.set.of([node]));
  const types = declaredTypes(schema);
  const values = schema.values;
  if (types?.length === 0 || values?.length === 0) return { not: true };

  const own: PlainObject = {};
  const required = schema
    .all('required')
    .flatMap(textsIn)
    .filter((name) => !isHidden(schema.property(name), direction));
  if (types) own.type = types;
  if (values) own.enum = values;
  if (required.length > 0) own.required = [...new Set(required)];
  // Callers often send back the read-only fields that they were given; a write-only field in a reply is a leak.
  const leaks = schema
    .propertyNames()
    .filter((name) => direction === 'response' && isHidden(schema.property(name), direction));
  if (leaks.length > 0) own.properties = Object.fromEntries(leaks.map((name) => [name, false]));
  const parts = [...schema.parts.map((part) => keywordsOfPart(part, inner)), ...unevaluated(schema, inner)];
  return { allOf: [own, ...parts.filter((part) => Object.keys(part).length > 0)] };
}
