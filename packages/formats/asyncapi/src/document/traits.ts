import { memo } from '@rehearsal/json-schema';
import { getField, isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Nodes } from './nodes';

/** In these a `null` is a value, and does not ask for a removal. */
const DATA = new Set(['const', 'default', 'example']);

/** JSON Merge Patch, which also looks past references. Each pair is merged once, since schemas may hold themselves. */
function merge(
  nodes: Nodes,
  base: PlainObject,
  patch: PlainObject,
  done: Map<object, Map<object, PlainObject>>,
): PlainObject {
  const ofBase = memo(done, base, () => new Map<object, PlainObject>());
  const known = base === patch ? base : ofBase.get(patch);
  if (known) return known;
  const merged = { ...base };
  ofBase.set(patch, merged);
  nodes.madeOf(merged, [patch, base]);
  for (const [key, value] of Object.entries(patch)) {
    const [under, over] = [nodes.resolve(getField(base, key)), nodes.resolve(value)];
    if (value === null && !DATA.has(key)) delete merged[key];
    else
      setField(
        merged,
        key,
        isPlainObject(under) && isPlainObject(over) ? merge(nodes, under, over, done) : value,
      );
  }
  return merged;
}

/** A message or an operation with its traits. In version 2 a trait overrides it, and in 3 it overrides its traits. */
export function withTraits(nodes: Nodes, node: PlainObject, version: 2 | 3): PlainObject {
  const traits = nodes.objects(node, 'traits');
  const layers = version === 2 ? [node, ...traits] : [...traits, node];
  return layers.reduce((base, patch) => merge(nodes, base, patch, new Map()));
}
