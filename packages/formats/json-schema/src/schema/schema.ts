import { isDeepStrictEqual } from 'node:util';
import { getField, lazy, type PlainObject } from '@rehearsal/support';
import { memo } from '../memo';
import { patternOf } from '../patterns/pattern';
import { listIn, objectIn, textsIn } from '../references/nodes';
import type { SchemaSource } from '../references/schema-source';
import { declaredTypes, impliedTypes, type JsonType } from './json-types';

export interface Choice {
  readonly options: readonly Schema[];
  /** Whether a value may fit only one option. */
  readonly isExclusive: boolean;
  /** The property that names the option, and the option for each of its values. */
  readonly discriminator?: { readonly property: string; readonly options: ReadonlyMap<unknown, Schema> };
}

/** How a schema reaches the others of its document. */
export interface SchemaGraph {
  readonly source: SchemaSource;
  /** The schema of the values that fit every one of `nodes`. */
  of(nodes: readonly unknown[]): Schema;
  /** The node itself, past any references that add nothing to it. */
  resolve(node: unknown): PlainObject;
  /** The node's keywords that count. */
  keywordsOf(node: PlainObject): PlainObject;
  /** A node of our own making, which is the same object each time. */
  derived(owner: PlainObject, key: string, make: () => PlainObject): PlainObject;
  /** The named schemas that extend `parent` through `allOf`, at any remove. */
  heirsOf(parent: PlainObject): PlainObject[];
  choiceOf(schema: Schema): Choice | undefined;
}

/** The subschemas with which one node constrains the property `name`. */
function constraintsOn(name: string, node: PlainObject): unknown[] {
  const patterned = Object.entries(objectIn(node.patternProperties))
    .filter(([pattern]) => patternOf(pattern)?.test(name))
    .map(([, schema]) => schema);
  const own = getField(node.properties, name);
  if (own !== undefined) return [own, ...patterned];
  return patterned.length > 0 || node.additionalProperties === undefined
    ? patterned
    : [node.additionalProperties];
}

export function tupleOf(node: PlainObject): readonly unknown[] {
  return listIn(node.prefixItems ?? node.items);
}

export function restOf(node: PlainObject): unknown {
  return Array.isArray(node.items) ? node.additionalItems : node.items;
}

/**
 * All the schema nodes that apply to one value, with `$ref` and `allOf` flattened. Every dialect reads the same
 * through it. Whatever lies deeper is looked at only when asked for, so cycles and size cost nothing.
 */
export class Schema {
  /** The keywords of each node. */
  readonly parts: readonly PlainObject[];
  readonly #properties = new Map<string, Schema>();

  constructor(
    readonly set: SchemaGraph,
    readonly nodes: readonly PlainObject[],
    readonly name: string | undefined,
  ) {
    this.parts = nodes.map((node) => set.keywordsOf(node));
  }

  /** The first `oneOf`, `anyOf` or discriminator that is still open. Each option is this schema and more. */
  readonly choice: () => Choice | undefined = lazy(() => this.set.choiceOf(this));

  /** The schemas that are left once every choice is made. */
  readonly leaves: () => readonly Schema[] = lazy(
    () => this.choice()?.options.flatMap((option) => option.leaves()) ?? [this],
  );

  /** What `type` allows, or else what the other keywords suggest; undefined for anything. */
  readonly types: () => readonly JsonType[] | undefined = lazy(
    () => declaredTypes(this) ?? impliedTypes(this),
  );

  readonly propertyNames: () => readonly string[] = lazy(() => [
    ...new Set(this.all('properties').flatMap((properties) => Object.keys(objectIn(properties)))),
  ]);

  /** Whether `nullable` says so; `type: 'null'` is among `types`. */
  get isNullable(): boolean {
    return this.has('nullable') || this.has('x-nullable');
  }

  get required(): string[] {
    return [...new Set(this.all('required').flatMap(textsIn))];
  }

  /** What every `enum` and `const` allows. */
  get values(): readonly unknown[] | undefined {
    const lists = [...this.all('enum').map(listIn), ...this.all('const').map((value) => [value])];
    return lists[0]?.filter((value) =>
      lists.every((list) => list.some((other) => isDeepStrictEqual(value, other))),
    );
  }

  /** The schema of properties that have no name in it; undefined if it does not say. */
  get additional(): Schema | undefined {
    const nodes = [...this.all('additionalProperties'), ...this.all('unevaluatedProperties')];
    return nodes.length === 0 ? undefined : this.set.of(nodes);
  }

  get tupleLength(): number {
    return Math.max(0, ...this.parts.map((part) => tupleOf(part).length));
  }

  all(keyword: string): unknown[] {
    return this.parts.map((part) => part[keyword]).filter((value) => value !== undefined);
  }

  first(keyword: string): unknown {
    return this.all(keyword)[0];
  }

  has(flag: string): boolean {
    return this.parts.some((part) => part[flag] === true);
  }

  /** This schema and more. */
  and(...nodes: unknown[]): Schema {
    return this.set.of([...this.nodes, ...nodes]);
  }

  property(name: string): Schema {
    const find = (): Schema => this.set.of(this.parts.flatMap((part) => constraintsOn(name, part)));
    // Names from outside are not kept, or a long run would fill memory with them.
    return this.propertyNames().includes(name) ? memo(this.#properties, name, find) : find();
  }

  /** The schema of an array's entry; with no index, of those past any tuple. */
  entry(index = Infinity): Schema {
    const nodes = this.parts.map((part) => tupleOf(part)[index] ?? restOf(part));
    return this.set.of(nodes.filter((node) => node !== undefined));
  }
}
