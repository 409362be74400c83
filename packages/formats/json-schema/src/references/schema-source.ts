import type { PlainObject } from '@rehearsal/support';

/** What schemas need to know of the documents around them. */
export interface SchemaSource {
  /** Whether a constraint beside `$ref` is ignored, as it is up to draft 7. */
  readonly ignoresRefSiblings: boolean;
  /** What the node's `$ref` points to; undefined if it has none. */
  targetOf(node: PlainObject): unknown;
  /** The schema that an entry of a discriminator's `mapping` stands for. */
  mappedBy(mapping: PlainObject, value: string): unknown;
  /** The schemas that have names of their own. */
  readonly names: ReadonlyMap<unknown, string>;
}
