import { loadDependency, UsageError, type PlainObject } from '@rehearsal/support';
import { patternOf } from '../patterns/pattern';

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

/** Catches slips such as `type: 'strng'`, which would otherwise let everything pass. */
export function checkAgainstMetaSchema(schema: PlainObject): void {
  const { Ajv } = loadDependency<typeof import('ajv')>('ajv');
  const { type, definitions, properties } = loadDependency<{
    type: string[];
    definitions: PlainObject;
    properties: PlainObject;
  }>('ajv/dist/refs/json-schema-draft-07.json');
  const formats = { regex: (source: string) => patternOf(source) !== undefined };
  const ajv = new Ajv({ meta: false, validateSchema: false, strict: false, logger: false, formats });
  ajv.validate({ type, definitions, properties: { ...properties, ...OTHER_DRAFTS } }, schema);
  const [error] = ajv.errors ?? [];
  if (error) throw new UsageError(`The JSON Schema is not valid: #${error.instancePath} ${error.message}.`);
}
