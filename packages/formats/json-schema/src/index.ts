export { ExactNumber, numberFrom, withDecimalStrings } from './json/exact-number';
export { nestsDeeperThan, parseExactJson, parseJson } from './json/parse-json';
export { wireValue } from './json/wire-value';
export { writeExactJson, writeJson } from './json/write-json';
export { findLocal, type Found } from './references/find-local';
export { pointerSteps, pointerTo } from './references/json-pointer';
export { listIn, objectIn, textIn, textsIn } from './references/nodes';
export {
  ReferenceIndex,
  References,
  splitReference,
  type Reference,
  type Steps,
} from './references/references';
export { compileJsonSchema, compileJsonSchemaForPatterns } from './schema/compile-json-schema';
export { exampleFor, examplesOf } from './schema/examples';
export { memo } from './schema/memo';
export { Outline } from './schema/outline';
export { SchemaSet } from './schema/schema-set';
export { SchemaTools } from './schema/schema-tools';
export { Schema } from './schema/schema';
export { fieldOf, groupOf } from './schema/shape-builder';
export type { Check } from './schema/validator';
