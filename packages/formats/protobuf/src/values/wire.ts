import type * as Wire from '@bufbuild/protobuf/wire';
import type { Violation } from '@rehearsal/core';
import { lazy, loadDependency } from '@rehearsal/support';
import { Walk, type Step } from './walk';

export const wire = lazy(() => loadDependency<typeof Wire>('@bufbuild/protobuf/wire'));

export const VARINT = 0;
export const FIXED_64 = 1;
export const SIZED = 2;
export const START_GROUP = 3;
export const END_GROUP = 4;
export const FIXED_32 = 5;

export const WIRE_TYPE_NAMES = [
  'a varint',
  '64 fixed bits',
  'bytes with a length',
  'a group',
  'the end of a group',
  '32 fixed bits',
];

/** A packed field could otherwise have one for each of its bytes. */
const MOST_VIOLATIONS = 1000;

/** Bytes that are no message. Its text continues a sentence about the field. */
export class Malformed extends Error {}

export function cutShort(): Malformed {
  return new Malformed('is cut short');
}

export class Reading extends Walk {
  readonly reader: Wire.BinaryReader;
  /** Where the message or the packed field that is being read ends. */
  end: number;

  constructor(
    readonly bytes: Buffer,
    violations: Violation[],
    maxDepth: number,
  ) {
    super(violations, maxDepth);
    this.reader = new (wire().BinaryReader)(bytes);
    this.end = bytes.length;
  }

  override report(message: string, step?: Step): undefined {
    if (this.violations.length < MOST_VIOLATIONS) super.report(message, step);
  }

  /** A field's number times eight, plus its wire type. */
  tag(): number {
    const tag = this.#uint32();
    if (tag < 8) throw new Malformed('has a field with the number 0');
    if ((tag & 7) > FIXED_32) throw new Malformed(`has the wire type ${tag & 7}, which does not exist`);
    return tag;
  }

  /** Reads a length, and gives the place where that many bytes end. */
  sized(): number {
    const length = this.#uint32();
    const left = this.end - this.reader.pos;
    if (length > left) throw new Malformed(`is cut short: it has ${left} of its ${length} bytes`);
    return this.reader.pos + length;
  }

  /** Moves past a field's value, and adds to `spans` where the content of a message or a group starts and ends. */
  skip(tag: number, spans?: number[]): void {
    const { reader } = this;
    const wireType = tag & 7;
    if (wireType === START_GROUP) return this.#skipGroup(tag, spans);
    if (wireType === END_GROUP) throw new Malformed(`ends the group ${tag >>> 3}, which is not open`);
    if (wireType === SIZED) {
      const end = this.sized();
      spans?.push(reader.pos, end);
      reader.pos = end;
    } else if (wireType === VARINT) reader.bool();
    else reader.pos += wireType === FIXED_64 ? 8 : 4;
    this.checkEnd();
  }

  checkEnd(): void {
    if (this.reader.pos > this.end) throw cutShort();
  }

  #skipGroup(startTag: number, spans: number[] | undefined): void {
    const start = this.reader.pos;
    this.descend();
    for (;;) {
      const end = this.reader.pos;
      const tag = this.tag();
      if (tag === startTag + 1) {
        spans?.push(start, end);
        break;
      }
      this.skip(tag);
    }
    this.depth--;
  }

  #uint32(): number {
    const { reader, bytes } = this;
    const start = reader.pos;
    if (start >= this.end) throw cutShort();
    const number = reader.uint32();
    this.checkEnd();
    // The reader drops the bits that do not fit.
    if (reader.pos - start > 4 && (bytes[start + 4] as number) > 15)
      throw new Malformed('has a tag or a length of more than 32 bits');
    return number;
  }
}

export class Writing extends Walk {
  constructor(
    readonly writer: Wire.BinaryWriter,
    violations: Violation[],
    maxDepth: number,
  ) {
    super(violations, maxDepth);
  }
}
