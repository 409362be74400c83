import { isPlainObject, mapFields, type PlainObject } from '@rehearsal/support';
import { memo } from '../memo';
import { objectIn } from './nodes';

/** The schemas that `$dynamicAnchor`s name, on the way to some node. */
export type Anchors = ReadonlyMap<string, PlainObject>;

export const NO_ANCHORS: Anchors = new Map();

/** Adds those of a schema and of its `$defs`. The outermost of a name stands. */
export function withAnchorsOf(node: PlainObject, outer: Anchors): Anchors {
  if (node.$defs === undefined && node.$dynamicAnchor === undefined) return outer;
  const own = [node, ...Object.values(objectIn(node.$defs)).map(objectIn)].flatMap((schema) =>
    typeof schema.$dynamicAnchor === 'string' ? [[schema.$dynamicAnchor, schema] as const] : [],
  );
  return own.length === 0 ? outer : new Map([...own, ...outer]);
}

/**
 * Where a `$dynamicRef` leads depends on the way to it. So a schema that leads to one is copied for each set of
 * anchors that it is reached with, and the rest of the code sees plain references.
 */
export class DynamicScopes {
  readonly #origins = new Map<unknown, { node: PlainObject; anchors: Anchors }>();
  readonly #copies = new Map<PlainObject, { anchors: Anchors; copy: unknown }[]>();
  readonly #leadsToDynamic = new Map<PlainObject, boolean>();

  constructor(private readonly staticTargets: (node: PlainObject) => Iterable<unknown>) {}

  /** The node in the document that this one is, or is a copy of, and the anchors that it was reached with. */
  originOf(node: PlainObject): { node: PlainObject; anchors: Anchors } {
    return this.#origins.get(node) ?? { node, anchors: NO_ANCHORS };
  }

  reach(target: unknown, anchors: Anchors): unknown {
    if (anchors.size === 0 || !isPlainObject(target)) return target;
    const isWithin = (other: Anchors): boolean =>
      [...anchors].every(([name, node]) => other.get(name) === node);
    if (isWithin(withAnchorsOf(target, NO_ANCHORS))) return target;
    if (!memo(this.#leadsToDynamic, target, () => this.#findDynamic(target))) return target;
    const copies = memo(this.#copies, target, () => []);
    let found = copies.find((other) => other.anchors.size === anchors.size && isWithin(other.anchors));
    if (!found) copies.push((found = { anchors, copy: this.#copy(target, anchors) }));
    return found.copy;
  }

  #findDynamic(start: PlainObject): boolean {
    const reached = new Set<unknown>([start]);
    for (const node of reached) {
      if (typeof node !== 'object' || node === null) continue;
      if ('$dynamicRef' in node) return true;
      for (const next of [...(Object.values(node) as unknown[]), ...this.staticTargets(objectIn(node))])
        reached.add(next);
    }
    return false;
  }

  #copy(node: unknown, anchors: Anchors): unknown {
    if (Array.isArray(node)) return node.map((entry) => this.#copy(entry, anchors));
    if (!isPlainObject(node)) return node;
    const copy = mapFields(node, (child) => this.#copy(child, anchors));
    this.#origins.set(copy, { node, anchors });
    return copy;
  }
}
