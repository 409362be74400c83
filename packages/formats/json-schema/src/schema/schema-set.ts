import { isPlainObject, type PlainObject } from '@rehearsal/support';
import { memo } from '../memo';
import { listIn, objectIn } from '../references/nodes';
import type { SchemaSource } from '../references/schema-source';
import { asMeant } from './as-meant';
import { choiceOf } from './choice';
import { Schema, type SchemaGraph } from './schema';

const ANYTHING: PlainObject = {};
export const NOTHING: PlainObject = { not: ANYTHING };

/** Honoured beside `$ref` in every version, since authors plainly mean them. */
const ANNOTATIONS = ['nullable', 'x-nullable', 'readOnly', 'writeOnly', 'xml', 'example'];
const REMARKS = ['$ref', '$dynamicRef', 'description', 'summary', 'title'];

/** The schemas of one contract. The same nodes always give the same `Schema`. */
export class SchemaSet implements SchemaGraph {
  readonly choiceOf = choiceOf;
  readonly #schemas = new Map<string, Schema>();
  readonly #ids = new Map<PlainObject, number>();
  readonly #keywords = new Map<PlainObject, PlainObject>();
  readonly #derived = new Map<PlainObject, Map<string, PlainObject>>();
  #heirs: Map<PlainObject, PlainObject[]> | undefined;

  constructor(readonly source: SchemaSource) {}

  of(nodes: readonly unknown[]): Schema {
    const roots = [...new Set(nodes.map((node) => this.resolve(node)))];
    const found = new Set<PlainObject>();
    for (const root of roots) this.#collect(root, found);
    const key = [...found].map((node) => memo(this.#ids, node, () => this.#ids.size)).join();
    return memo(this.#schemas, key, () => {
      const name = roots.length === 1 ? this.source.names.get(roots[0]) : undefined;
      return new Schema(this, [...found], name);
    });
  }

  resolve(node: unknown): PlainObject {
    if (!isPlainObject(node)) return node === false ? NOTHING : ANYTHING;
    const target = this.source.targetOf(node);
    const addsNothing = (): boolean =>
      Object.keys(this.keywordsOf(node)).every((key) => REMARKS.includes(key));
    return target !== undefined && addsNothing() ? this.resolve(target) : node;
  }

  keywordsOf(node: PlainObject): PlainObject {
    if (!this.source.ignoresRefSiblings || typeof node.$ref !== 'string')
      return memo(this.#keywords, node, () => asMeant(node));
    return memo(this.#keywords, node, () =>
      Object.fromEntries(Object.entries(node).filter(([key]) => ANNOTATIONS.includes(key))),
    );
  }

  derived(owner: PlainObject, key: string, make: () => PlainObject): PlainObject {
    return memo(
      memo(this.#derived, owner, () => new Map<string, PlainObject>()),
      key,
      make,
    );
  }

  heirsOf(parent: PlainObject): PlainObject[] {
    const heirs = (this.#heirs ??= this.#indexHeirs());
    const found = new Set(heirs.get(parent));
    for (const heir of found) for (const next of heirs.get(heir) ?? []) found.add(next);
    return [...found];
  }

  #indexHeirs(): Map<PlainObject, PlainObject[]> {
    const heirs = new Map<PlainObject, PlainObject[]>();
    for (const node of this.source.names.keys()) {
      for (const parent of listIn(objectIn(node).allOf)) {
        memo(heirs, this.resolve(parent), () => []).push(objectIn(node));
      }
    }
    return heirs;
  }

  #collect(node: PlainObject, found: Set<PlainObject>): void {
    if (found.has(node)) return;
    found.add(node);
    const target = this.source.targetOf(node);
    if (target !== undefined) this.#collect(this.resolve(target), found);
    for (const part of listIn(this.keywordsOf(node).allOf)) this.#collect(this.resolve(part), found);
  }
}
