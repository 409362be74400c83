import type { Violation } from '@rehearsal/core';
import {
  textOfValue,
  typedText,
  wireValue,
  withDecimalStrings,
  type Outline,
  type Schema,
  type SchemaTools,
} from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';

/** The schema of something that travels as text: headers, a parameter or a key. */
export class TextSchema {
  constructor(
    private readonly schema: Schema,
    private readonly tools: SchemaTools,
  ) {}

  get outline(): Outline {
    return this.tools.outlineOf(this.schema);
  }

  get default(): unknown {
    return this.schema.first('default');
  }

  shape(): Shape {
    return this.tools.shapeOf(this.schema, {});
  }

  /** Text, or an object of texts, as the types that the schema gives. */
  read(texts: unknown): { value: unknown; violations: readonly Violation[] } {
    const value = typedText(texts, this.outline, this.tools.limits.maxDepth);
    return {
      value: withDecimalStrings(value),
      violations: this.tools.checkOf(this.schema, undefined)(value),
    };
  }

  validate(value: unknown): readonly Violation[] {
    return this.tools.checkOf(this.schema, undefined)(wireValue(value, this.outline));
  }

  write(value: unknown, outline = this.outline): string {
    return textOfValue(wireValue(value, outline));
  }
}
