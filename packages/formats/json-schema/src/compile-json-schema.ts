import { bodyMisfits } from '@rehearsal/contract';
import { resolveLimits, type Violation } from '@rehearsal/core';
import { formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { wireValue } from './json/wire-value';
import { findLocal } from './references/find-local';
import { pointerSteps, pointerTo } from './references/json-pointer';
import { ReferenceIndex, References, splitReference } from './references/references';
import { SchemaTools } from './schema-tools';
import { Outline } from './schema/outline';
import type { Schema } from './schema/schema';
import { SchemaSet } from './schema/schema-set';
import { checkAgainstMetaSchema } from './validation/check-against-meta-schema';
import { Validator } from './validation/validator';

function readSchema(schema: unknown): { set: SchemaSet; root: Schema } {
  if (isPlainObject(schema)) checkAgainstMetaSchema(schema);
  else if (typeof schema !== 'boolean')
    throw new UsageError(`A JSON Schema is an object, not ${formatValue(schema)}.`);

  const index = new ReferenceIndex(schema);
  const references = new References(false);
  index.scan(schema, []);
  for (const reference of index.references) {
    const found = findLocal(index, reference) ?? { problem: 'it is outside the schema. Copy it into $defs.' };
    const name = pointerSteps(splitReference(reference.text)[1]).at(-1);
    if ('node' in found) references.link(reference, found.node, name);
    if ('node' in found && !references.goesInCircles(reference.holder)) continue;
    const problem = 'problem' in found ? found.problem : 'it leads back to itself.';
    throw new UsageError(
      `The JSON Schema's reference "${reference.text}" at ${pointerTo(reference.steps)} is broken: ${problem}`,
    );
  }
  const set = new SchemaSet(references);
  return { set, root: set.of([schema]) };
}

/** Tells why no value of the schema could match a pattern's body. */
export function compileJsonSchemaForPatterns(schema: unknown): (body: unknown) => Violation[] {
  const { set, root } = readSchema(schema);
  const shape = new SchemaTools(set, resolveLimits()).shapeOf(root, { direction: undefined, isClosed: true });
  return (body) => bodyMisfits([shape], body);
}

/**
 * A check for plain values, from a JSON Schema of draft 4 to 2020-12 whose references stay within it. A decimal string
 * counts as a number where the schema wants one. Throws `UsageError` for a broken schema.
 */
export function compileJsonSchema(schema: unknown): (value: unknown) => Violation[] {
  const { root } = readSchema(schema);
  const outline = new Outline([root]);
  const check = new Validator().checkOf(root);
  return (value) => [...check(wireValue(value, outline))];
}
