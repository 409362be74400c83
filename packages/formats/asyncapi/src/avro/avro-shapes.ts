import { fieldOf, groupOf, memo } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { exactNumber, lazy } from '@rehearsal/support';
import type { AvroType } from './avro-type';
import { decimalOf, largestOf } from './decimals';
import { rangeOf, usualValuesOf, UUID } from './logical-types';

/** Lowers Avro types to the shapes of their plain values. */
export class AvroShapes {
  readonly #shapes = new Map<AvroType, Shape>();

  /**
   * @param isJson JSON has no NaN and no infinity.
   * @param skipsFields Whether a record may have more fields, as for a reader that knows the writer's schema.
   */
  constructor(
    private readonly isJson: boolean,
    private readonly skipsFields = false,
  ) {}

  of(type: AvroType): Shape {
    return memo(this.#shapes, type, () => this.#build(type));
  }

  #build(type: AvroType): Shape {
    const named = { name: type.branch.split('.').at(-1), description: type.doc };
    const decimal = decimalOf(type);
    if (decimal) {
      const largest = largestOf(decimal);
      const precision = decimal.precision > 15 ? 'exact' : 'small';
      return {
        kind: 'number',
        integer: decimal.scale === 0,
        precision,
        minimum: `-${largest}`,
        maximum: largest,
        fractionDigits: decimal.scale,
      };
    }
    switch (type.kind) {
      case 'null':
      case 'boolean':
        return { kind: type.kind };
      case 'int':
      case 'long': {
        const [minimum, maximum] = rangeOf(type).map(String);
        const examples = usualValuesOf(type).map((value) => exactNumber(String(value)));
        return {
          kind: 'number',
          integer: true,
          precision: type.kind === 'int' ? 'small' : 'exact',
          minimum,
          maximum,
          examples,
        };
      }
      case 'float':
      case 'double':
        return {
          kind: 'number',
          integer: false,
          precision: type.kind,
          accepts: this.isJson ? Number.isFinite : undefined,
        };
      case 'string':
        if (type.logical?.logicalType !== 'uuid') return { kind: 'string' };
        return { kind: 'string', format: 'uuid', accepts: (value) => UUID.test(String(value)) };
      case 'bytes':
        return { kind: 'binary' };
      case 'fixed':
        return { kind: 'binary', minLength: type.size, maxLength: type.size };
      case 'enum':
        return { kind: 'string', ...named, values: type.symbols };
      case 'union':
        return { kind: 'union', options: type.options.map((option) => this.of(option)) };
      case 'array':
        return { kind: 'array', items: this.of(type.inner) };
      case 'map':
        return { kind: 'object', content: groupOf([]), additional: this.of(type.inner) };
      case 'record': {
        const content = lazy(() =>
          groupOf(
            type.fields.map(({ name, type: inner, hasDefault }) => ({
              ...fieldOf(name, this.of(inner), !hasDefault),
              defaulted: hasDefault,
            })),
          ),
        );
        return {
          kind: 'object',
          ...named,
          additional: this.skipsFields ? { kind: 'any' } : undefined,
          get content() {
            return content();
          },
        };
      }
    }
  }
}
