import { ExactNumber } from '../json/exact-number';
import { textIn } from '../references/nodes';

const JSON_TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'] as const;

export type JsonType = (typeof JSON_TYPES)[number];

/** What tells of a schema's types. */
interface Keywords {
  readonly values: readonly unknown[] | undefined;
  all(keyword: string): unknown[];
}

const TELLTALE_KEYWORDS: readonly (readonly [JsonType, readonly string[]])[] = [
  ['object', ['properties', 'additionalProperties', 'patternProperties', 'required', 'minProperties']],
  ['array', ['items', 'prefixItems', 'minItems', 'maxItems', 'contains']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
  ['string', ['pattern', 'minLength', 'maxLength', 'format', 'contentMediaType', 'contentEncoding']],
];

export function typeOf(value: unknown): JsonType {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  if (value instanceof ExactNumber) return 'number';
  return typeof value === 'boolean' ? 'boolean' : typeof value === 'string' ? 'string' : 'object';
}

/** Swagger's `file` is a string of bytes. A type that JSON Schema does not know constrains nothing. */
function typesIn(keyword: unknown): JsonType[] {
  const names = [keyword].flat().map((name) =>
    textIn(name ?? 'null')
      ?.toLowerCase()
      .replace(/^file$/, 'string'),
  );
  return names.filter((name): name is JsonType => JSON_TYPES.includes(name as JsonType));
}

/** What every `type` allows; undefined if there is none. */
export function declaredTypes(schema: Keywords): JsonType[] | undefined {
  const lists = schema
    .all('type')
    .map(typesIn)
    .filter((list) => list.length > 0);
  if (lists.length === 0) return undefined;
  const common = JSON_TYPES.filter((type) =>
    lists.every((list) => list.includes(type) || (type === 'integer' && list.includes('number'))),
  );
  return common.filter((type) => type !== 'integer' || !common.includes('number'));
}

/** Authors often leave `type` out where the other keywords make it plain. */
export function impliedTypes(schema: Keywords): JsonType[] | undefined {
  if (schema.values) return [...new Set(schema.values.map(typeOf))];
  const isUsed = (keyword: string): boolean => schema.all(keyword).some((value) => value !== true);
  const found = TELLTALE_KEYWORDS.find(([, keywords]) => keywords.some(isUsed));
  return found && [found[0]];
}
