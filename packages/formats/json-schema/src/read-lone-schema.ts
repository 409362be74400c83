import { formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { findLocal } from './references/find-local';
import { pointerSteps, pointerTo } from './references/json-pointer';
import { ReferenceIndex, References, splitReference } from './references/references';
import type { Schema } from './schema/schema';
import { SchemaSet } from './schema/schema-set';
import { checkAgainstMetaSchema } from './validation/check-against-meta-schema';

/** A JSON Schema of draft 4 to 2020-12 whose references stay within it. Throws `UsageError` for a broken one. */
export function readLoneSchema(schema: unknown): { set: SchemaSet; root: Schema } {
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
