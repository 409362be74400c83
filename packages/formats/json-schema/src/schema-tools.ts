import type { Direction } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import { isPlainObject } from '@rehearsal/support';
import { memo } from './memo';
import { objectIn } from './references/nodes';
import { Outline } from './schema/outline';
import type { Schema } from './schema/schema';
import type { SchemaSet } from './schema/schema-set';
import { ShapeBuilder, type ShapeView } from './shapes/shape-builder';
import { Validator, type Check } from './validation/validator';

/** All that is derived from one contract's schemas, each thing once and only when it is needed. */
export class SchemaTools {
  readonly #outlines = new Map<Schema, Outline>();
  readonly #validators = new Map<Direction | undefined, Validator>();
  readonly #builders = new Map<string, ShapeBuilder>();
  /** Nodes with no `readOnly` or `writeOnly` anywhere below them. */
  readonly #symmetric = new Set<unknown>();

  constructor(
    readonly set: SchemaSet,
    readonly limits: Limits,
  ) {}

  outlineOf(schema: Schema): Outline {
    if (schema.nodes.length === 0) return Outline.ANY;
    return memo(this.#outlines, schema, () => new Outline([schema]));
  }

  checkOf(schema: Schema, direction: Direction | undefined): Check {
    if (schema.nodes.length === 0) return () => [];
    return memo(this.#validators, direction, () => new Validator(direction)).checkOf(schema);
  }

  /** A schema that is the same both ways has one shape, and so one generated type. */
  shapeOf(
    schema: Schema,
    { direction: way, carriesBytes = false, isClosed = false, isStrict = false }: ShapeView,
  ): Shape {
    const direction = way && this.#dependsOnDirection(schema) ? way : undefined;
    const make = (): ShapeBuilder => new ShapeBuilder(this, { direction, carriesBytes, isClosed, isStrict });
    return memo(this.#builders, [direction, carriesBytes, isClosed, isStrict].join(), make).shapeOf(schema);
  }

  #dependsOnDirection(schema: Schema): boolean {
    const { source } = this.set;
    const reached = new Set<unknown>(schema.nodes);
    for (const node of reached) {
      if (typeof node !== 'object' || node === null || this.#symmetric.has(node)) continue;
      for (const child of Object.values(node)) reached.add(child);
      if (!isPlainObject(node)) continue;
      if (node.readOnly === true || node.writeOnly === true) return true;
      reached.add(source.targetOf(node));
      if (node.discriminator === undefined) continue;
      const mapping = objectIn(objectIn(node.discriminator).mapping);
      for (const tag of Object.keys(mapping)) reached.add(source.mappedBy(mapping, tag));
      for (const heir of this.set.heirsOf(node)) reached.add(heir);
    }
    for (const node of reached) this.#symmetric.add(node);
    return false;
  }
}
