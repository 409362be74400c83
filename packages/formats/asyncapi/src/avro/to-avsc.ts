import { types } from 'node:util';
import { Item, type Violation } from '@rehearsal/core';
import {
  formatValue,
  getField,
  isDecimalString,
  isPlainObject,
  joinPath,
  suggest,
  type PlainObject,
} from '@rehearsal/support';
import type { AvroType } from './avro-type';
import { decimalBytes, decimalOf } from './decimals';
import { rangeOf, UUID } from './logical-types';

type Of<Kind> = AvroType & { readonly kind: Kind };

const MOST_LEVELS = 1000;

function describe(type: AvroType): string {
  const decimal = decimalOf(type);
  if (decimal)
    return `a decimal of at most ${decimal.precision} digits, ${decimal.scale} of them after the point`;
  if (type.kind === 'int' || type.kind === 'long') return `an integer from ${rangeOf(type).join(' to ')}`;
  if (type.kind === 'enum') return `one of ${type.symbols.map((symbol) => `"${symbol}"`).join(', ')}`;
  if (type.kind === 'union') return type.options.map(describe).join(' or ');
  if (type.kind === 'fixed') return `a Buffer of ${type.size} bytes`;
  if (type.kind === 'string' && type.logical?.logicalType === 'uuid') return 'a UUID';
  const words: Record<string, string> = {
    null: 'null',
    bytes: 'a Buffer',
    array: 'an array',
    map: 'an object',
    record: 'an object',
  };
  return words[type.kind] ?? `a ${type.kind}`;
}

/** Checks a plain value, and gives it the form that avsc writes: unions are wrapped, and longs are bigints. */
export class AvscConversion {
  readonly violations: Violation[] = [];

  /** @param takesBase64 Whether the value came as JSON, which has no bytes. */
  constructor(private readonly takesBase64: boolean) {}

  convert(type: AvroType, given: unknown, path = '', depth = 0): unknown {
    const value: unknown = given instanceof Item ? given.value : given;
    const converted = depth > MOST_LEVELS ? undefined : this.#converted(type, value, path, depth + 1);
    if (converted === undefined)
      this.violations.push({
        path,
        message: `expected ${describe(type)}, received ${formatValue(value, 60)}`,
      });
    return converted ?? null;
  }

  /** Undefined if it is not of the type's kind. */
  #converted(type: AvroType, value: unknown, path: string, depth: number): unknown {
    const isExact = typeof value === 'number' || typeof value === 'bigint' || isDecimalString(value);
    switch (type.kind) {
      case 'null':
        return value === null ? null : undefined;
      case 'boolean':
        return typeof value === 'boolean' ? value : undefined;
      case 'int':
      case 'long': {
        // A long is the decimal that its number prints as, which is how it was read.
        const whole = isExact && /^-?\d{1,19}$/.test(String(value)) ? BigInt(String(value)) : undefined;
        const [least, most] = rangeOf(type);
        if (whole === undefined || whole < least || whole > most) return undefined;
        return type.kind === 'int' ? Number(whole) : whole;
      }
      case 'float':
      case 'double':
        return typeof value === 'number' ? value : undefined;
      case 'string':
        return typeof value === 'string' && (type.logical?.logicalType !== 'uuid' || UUID.test(value))
          ? value
          : undefined;
      case 'bytes':
      case 'fixed': {
        const decimal = decimalOf(type);
        if (decimal) return isExact ? decimalBytes(String(value), decimal) : undefined;
        const bytes = this.takesBase64 && typeof value === 'string' ? Buffer.from(value, 'base64') : value;
        return types.isUint8Array(bytes) && (type.kind !== 'fixed' || bytes.length === type.size)
          ? Buffer.from(bytes)
          : undefined;
      }
      case 'enum':
        return type.symbols.includes(value as string) ? value : undefined;
      case 'array':
        if (!Array.isArray(value)) return undefined;
        return Array.from(value, (entry, index) =>
          this.convert(type.inner, entry, joinPath(path, index), depth),
        );
      case 'map':
        if (!isPlainObject(value)) return undefined;
        return Object.fromEntries(
          Object.entries(value).flatMap(([key, entry]) =>
            entry === undefined ? [] : [[key, this.convert(type.inner, entry, joinPath(path, key), depth)]],
          ),
        );
      case 'record':
        return isPlainObject(value) ? this.#record(type, value, path, depth) : undefined;
      case 'union':
        return this.#union(type, value, path, depth);
    }
  }

  #record({ fields }: Of<'record'>, value: PlainObject, path: string, depth: number): PlainObject {
    const names = fields.map(({ name }) => name);
    for (const [name, field] of Object.entries(value)) {
      if (field !== undefined && !names.includes(name))
        this.violations.push({
          path: joinPath(path, name),
          message: `is not a field. ${suggest(name, names)}`,
        });
    }
    // avsc supplies the default of a field that is undefined, and must not find an inherited one.
    const record = Object.create(null) as PlainObject;
    for (const { name, type, hasDefault } of fields) {
      const field = getField(value, name);
      if (field !== undefined) record[name] = this.convert(type, field, joinPath(path, name), depth);
      else if (!hasDefault) this.violations.push({ path: joinPath(path, name), message: 'is required' });
    }
    return record;
  }

  /** The first branch that the value fits, but a float only if no other does, since it rounds. */
  #union({ options }: Of<'union'>, value: unknown, path: string, depth: number): unknown {
    let nearest: AvscConversion | undefined;
    for (const option of options.toSorted(
      (a, b) => Number(a.kind === 'float') - Number(b.kind === 'float'),
    )) {
      const trial = new AvscConversion(this.takesBase64);
      const converted = trial.#converted(option, value, path, depth);
      if (converted === undefined) continue;
      if (trial.violations.length === 0) return converted === null ? null : { [option.branch]: converted };
      if (trial.violations.length < (nearest?.violations.length ?? Infinity)) nearest = trial;
    }
    this.violations.push(...(nearest?.violations ?? []));
    return nearest && null;
  }
}
