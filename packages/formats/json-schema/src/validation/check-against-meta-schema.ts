import type { ValidateFunction } from 'ajv';
import { isDecimalString, lazy, loadDependency, UsageError, type PlainObject } from '@rehearsal/support';
import { patternOf } from '../patterns/pattern';
import { pointerSteps } from '../references/json-pointer';

const SCHEMA = { $ref: '#' };
const SCHEMAS_BY_NAME = { type: 'object', additionalProperties: SCHEMA };
const BOUND_OR_FLAG = { type: ['number', 'boolean'] };

/** What draft 7 lacks: draft 4's flags for exclusive bounds, and the keywords of 2019-09 and 2020-12. */
const OTHER_DRAFTS = {
  exclusiveMinimum: BOUND_OR_FLAG,
  exclusiveMaximum: BOUND_OR_FLAG,
  $defs: SCHEMAS_BY_NAME,
  dependentSchemas: SCHEMAS_BY_NAME,
  dependentRequired: { type: 'object', additionalProperties: { $ref: '#/definitions/stringArray' } },
  prefixItems: { $ref: '#/definitions/schemaArray' },
  unevaluatedItems: SCHEMA,
  unevaluatedProperties: SCHEMA,
};

/** These constrain no value. */
const REMARKS = /^(title|description|examples|readOnly|\$comment|\$schema)$/;

function compileMetaSchema(isForDocuments: boolean): ValidateFunction {
  const { Ajv } = loadDependency<typeof import('ajv')>('ajv');
  const { type, definitions, properties } = loadDependency<{
    type: string[];
    definitions: PlainObject;
    properties: PlainObject;
  }>('ajv/dist/refs/json-schema-draft-07.json');
  const formats = { regex: (source: string) => patternOf(source) !== undefined, decimal: isDecimalString };
  const ajv = new Ajv({ meta: false, validateSchema: false, strict: false, logger: false, formats });
  const keywords = Object.entries({ ...properties, ...OTHER_DRAFTS }).flatMap(([name, rule]) => {
    if (isForDocuments && REMARKS.test(name)) return [];
    // A document's own big numbers are decimal strings.
    const isBound = isForDocuments && /imum$|^multipleOf$/.test(name);
    return [[name, isBound ? { anyOf: [rule, { type: 'string', format: 'decimal' }] } : rule] as const];
  });
  return ajv.compile({ type, definitions, properties: Object.fromEntries(keywords) });
}

const loneCheck = lazy(() => compileMetaSchema(false));
const documentCheck = lazy(() => compileMetaSchema(true));

/** Catches slips such as `type: 'strng'`, which would otherwise let everything pass. */
export function checkAgainstMetaSchema(schema: PlainObject): void {
  const check = loneCheck();
  const [error] = check(schema) ? [] : (check.errors ?? []);
  if (error) throw new UsageError(`The JSON Schema is not valid: #${error.instancePath} ${error.message}.`);
}

/** The same for a schema in a document. It does not follow references. */
export function schemaProblem(schema: PlainObject): { steps: string[]; message: string } | undefined {
  const check = documentCheck();
  const [error] = check(schema) ? [] : (check.errors ?? []);
  if (error === undefined) return undefined;
  const { allowedValues } = error.params as { allowedValues?: string[] };
  return {
    steps: pointerSteps(error.instancePath),
    message: allowedValues ? `must be one of ${allowedValues.join(', ')}` : (error.message ?? 'is wrong'),
  };
}
