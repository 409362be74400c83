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
  type Surroundings,
} from './references/references';
export { compileJsonSchema, compileJsonSchemaForPatterns } from './compile-json-schema';
export { exampleFor, examplesOf } from './schema/examples';
export { memo } from './memo';
export { Outline } from './schema/outline';
export { SchemaSet } from './schema/schema-set';
export { SchemaTools } from './schema-tools';
export { Schema } from './schema/schema';
export { fieldOf, groupOf } from './shapes/shape-builder';
export type { Check } from './validation/validator';
