import { isSlip } from '@rehearsal/contract';
import { schemaProblem } from '@rehearsal/json-schema';
import { isPlainObject } from '@rehearsal/support';

const BY_NAME = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const NESTING = [
  ...['items', 'prefixItems', 'additionalItems', 'contains', 'additionalProperties', 'propertyNames'],
  ...['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'unevaluatedItems', 'unevaluatedProperties'],
];
const KEYWORDS = [
  ...[...BY_NAME, ...NESTING, 'type', 'enum', 'const', 'required', 'dependentRequired', 'pattern', 'format'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'],
  ...['minItems', 'maxItems', 'uniqueItems', 'minProperties', 'maxProperties', 'minContains', 'maxContains'],
];
/** They take nearly any value, so nothing would tell a slip from an extension such as `cost` or `note`. */
const UNTELLING = ['const', 'not', 'then', 'else', '$defs'];

export interface KeywordSlip {
  readonly steps: readonly string[];
  readonly meant: string;
}

/** An unknown keyword is an extension, unless it is a letter away from a real one and has a value that suits that. */
export function keywordSlipIn(schema: unknown, seen = new Set<unknown>()): KeywordSlip | undefined {
  if (!isPlainObject(schema) || seen.has(schema)) return undefined;
  seen.add(schema);
  for (const [key, value] of Object.entries(schema)) {
    if (!KEYWORDS.includes(key)) {
      const meant = /^[a-z]/i.test(key) ? KEYWORDS.find((one) => isSlip(key, one)) : undefined;
      if (meant === undefined || meant in schema || UNTELLING.includes(meant)) continue;
      if (schemaProblem({ [meant]: value }) === undefined) return { steps: [key], meant };
      continue;
    }
    if (!BY_NAME.includes(key) && !NESTING.includes(key)) continue;
    const isSeveral = Array.isArray(value) || (BY_NAME.includes(key) && isPlainObject(value));
    const children = isSeveral ? Object.entries(value as object) : [[undefined, value] as const];
    for (const [step, child] of children) {
      const slip = keywordSlipIn(child, seen);
      if (slip) return { ...slip, steps: [key, ...(step === undefined ? [] : [step]), ...slip.steps] };
    }
  }
  return undefined;
}
