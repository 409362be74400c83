import type { Direction } from '@rehearsal/contract';
import { isPlainObject } from '@rehearsal/support';
import { listIn } from '../references/nodes';
import type { Outline } from './outline';
import type { Schema } from './schema';

/** A schema's own examples, or else its default. */
export function examplesOf(schema: Schema): unknown[] {
  const examples = [...schema.all('example'), ...schema.all('examples').flatMap(listIn)];
  return examples.length > 0 ? examples : schema.all('default').filter((value) => value !== null);
}

/** One example often serves both ways. This is it without the fields that have no place in this direction. */
export function exampleFor(direction: Direction | undefined, example: unknown, outline: Outline): unknown {
  if (direction === undefined) return example;
  if (Array.isArray(example))
    return example.map((entry, index) => exampleFor(direction, entry, outline.entry(index)));
  if (!isPlainObject(example)) return example;
  const flag = direction === 'request' ? 'readOnly' : 'writeOnly';
  return Object.fromEntries(
    Object.entries(example)
      .filter(([name]) => !outline.field(name).has(flag))
      .map(([name, field]) => [name, exampleFor(direction, field, outline.field(name))]),
  );
}
