import { isUtf8 } from 'node:buffer';
import type { Limits } from '@rehearsal/core';
import { exactNumber, joinPath, plural, setField, type PlainObject } from '@rehearsal/support';
import type { AvroType } from './avro-type';
import { decimalOf, decimalValue } from './decimals';

/** How many entries that take no bytes, such as nulls, a payload may hold. */
const MOST_EMPTY_ENTRIES = 100_000;

export class MalformedAvro extends Error {
  path = '';
}

/** The shortest decimal that is the same float, so that 0.1 reads as it was written. */
function shortest(float: number): number {
  for (let digits = 1; digits < 10 && float !== 0; digits++) {
    const near = Number(float.toPrecision(digits));
    if (Math.fround(near) === float) return near;
  }
  return float;
}

/**
 * Reads Avro's binary encoding to plain values. avsc's reader believes the counts in its input, so a payload of another
 * schema, which is just what a test must report, can make it fill the memory. It also names no field.
 */
export class AvroReader {
  #offset = 0;
  #entriesLeft: number;

  private constructor(
    private readonly bytes: Buffer,
    private readonly maxDepth: number,
  ) {
    this.#entriesLeft = bytes.length + MOST_EMPTY_ENTRIES;
  }

  /** Throws `MalformedAvro`. */
  static read(type: AvroType, bytes: Buffer, { maxDepth }: Limits): unknown {
    const reader = new AvroReader(bytes, maxDepth);
    const value = reader.#value(type, 0);
    const left = bytes.length - reader.#offset;
    if (left > 0) throw new MalformedAvro(`it has ${plural(left, 'byte')} after its end`);
    return value;
  }

  #take(length: number): Buffer {
    if (length < 0) throw new MalformedAvro('a length is negative');
    if (length > this.bytes.length - this.#offset) throw new MalformedAvro('it ends too early');
    return this.bytes.subarray(this.#offset, (this.#offset += length));
  }

  #long(): bigint {
    let zigzag = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.bytes[this.#offset++];
      if (byte === undefined) throw new MalformedAvro('it ends too early');
      zigzag |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80 && zigzag >> 64n === 0n) return (zigzag >> 1n) ^ -(zigzag & 1n);
    }
    throw new MalformedAvro('a number is too long');
  }

  #count(): number {
    return Number(this.#long());
  }

  #string(): string {
    const bytes = this.#take(this.#count());
    if (!isUtf8(bytes)) throw new MalformedAvro('a string is not UTF-8');
    return bytes.toString();
  }

  #pick<Option>(options: readonly Option[], what: string): Option {
    const index = this.#count();
    const option = options[index];
    if (option === undefined) throw new MalformedAvro(`there is no ${what} number ${index}`);
    return option;
  }

  #eachEntry(read: () => void): void {
    for (let count; (count = this.#count()) !== 0;) {
      // A negative count is followed by the block's size.
      if (count < 0) this.#long();
      if ((this.#entriesLeft -= Math.abs(count)) < 0)
        throw new MalformedAvro('it counts more entries than it has');
      for (let left = Math.abs(count); left > 0; left--) read();
    }
  }

  #at(step: string | number, type: AvroType, depth: number): unknown {
    try {
      if (depth >= this.maxDepth) throw new MalformedAvro('it nests deeper than limits.maxDepth');
      return this.#value(type, depth + 1);
    } catch (error) {
      if (error instanceof MalformedAvro)
        error.path = joinPath('', step) + (/^(\[|$)/.test(error.path) ? '' : '.') + error.path;
      throw error;
    }
  }

  #value(type: AvroType, depth: number): unknown {
    switch (type.kind) {
      case 'null':
        return null;
      case 'boolean': {
        const byte = this.#take(1).readUInt8();
        if (byte > 1) throw new MalformedAvro(`a boolean is ${byte}`);
        return byte === 1;
      }
      case 'int': {
        const number = this.#count();
        if (number !== (number | 0)) throw new MalformedAvro('an int has more than 32 bits');
        return number;
      }
      case 'long':
        return exactNumber(String(this.#long()));
      case 'float':
        return shortest(this.#take(4).readFloatLE());
      case 'double':
        return this.#take(8).readDoubleLE();
      case 'string':
        return this.#string();
      case 'bytes':
      case 'fixed': {
        const [bytes, decimal] = [
          this.#take(type.kind === 'fixed' ? type.size : this.#count()),
          decimalOf(type),
        ];
        if (decimal && bytes.length > Math.max(decimal.size ?? 0, decimal.precision + 16))
          throw new MalformedAvro('a decimal is too long');
        return decimal ? decimalValue(bytes, decimal) : Buffer.from(bytes);
      }
      case 'enum':
        return this.#pick(type.symbols, 'symbol');
      case 'union':
        return this.#value(this.#pick(type.options, 'branch'), depth);
      case 'array': {
        const entries: unknown[] = [];
        this.#eachEntry(() => entries.push(this.#at(entries.length, type.inner, depth)));
        return entries;
      }
      case 'map': {
        const entries: PlainObject = {};
        this.#eachEntry(() => {
          const key = this.#string();
          setField(entries, key, this.#at(key, type.inner, depth));
        });
        return entries;
      }
      case 'record': {
        const record: PlainObject = {};
        for (const field of type.fields)
          setField(record, field.name, this.#at(field.name, field.type, depth));
        return record;
      }
    }
  }
}
