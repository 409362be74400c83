import { LimitError, ProtocolError } from '@rehearsal/support';

const HIGH = 2 ** 32;
const LARGEST_LONG = 2n ** 63n - 1n;
/** A few bytes become an object, so a limit on bytes alone would not keep the heap from filling. */
const MOST_ITEMS = 2 ** 22;

/** Reads Kafka's numbers and byte strings one after another. Nothing is copied. */
export class Reader {
  #items = 0;

  constructor(
    readonly bytes: Buffer,
    public offset = 0,
  ) {}

  get left(): number {
    return this.bytes.length - this.offset;
  }

  take(length: number): Buffer {
    const start = this.skip(length);
    return this.bytes.subarray(start, this.offset);
  }

  integer(size: 1 | 2 | 4): number {
    return this.bytes.readIntBE(this.skip(size), size);
  }

  /** Unsigned, as the compressions write numbers. */
  littleEndian(size: number): number {
    const start = this.skip(size);
    return size === 1 ? (this.bytes[start] as number) : this.bytes.readUIntLE(start, size);
  }

  /** Checks the length of a list that is about to be read, and gives it back. */
  count(length: number): number {
    if (length > this.left) throw new ProtocolError(`A Kafka frame is too short for its list of ${length}.`);
    this.#items += Math.max(length, 0);
    if (this.#items <= MOST_ITEMS) return length;
    throw new LimitError(
      `A Kafka frame or batch has more than ${MOST_ITEMS} records, headers and other entries.`,
    );
  }

  /** Exact up to 2^53, which no offset or producer id reaches. */
  long(): number {
    const start = this.skip(8);
    return this.bytes.readInt32BE(start) * HIGH + this.bytes.readUInt32BE(start + 4);
  }

  unsignedVarint(): number {
    for (let value = 0, scale = 1; scale <= 2 ** 63; scale *= 128) {
      const byte = this.bytes[this.skip(1)] as number;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new ProtocolError('A number in a Kafka frame does not end.');
  }

  varint(): number {
    const zigzag = this.unsignedVarint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  /** Gives the offset at which the skipped bytes begin. */
  skip(length: number): number {
    if (length < 0 || length > this.left) throw new ProtocolError('A Kafka frame is cut short.');
    this.offset += length;
    return this.offset - length;
  }
}

export class Writer {
  #bytes = Buffer.allocUnsafe(256);
  #length = 0;

  get written(): Buffer {
    return this.#bytes.subarray(0, this.#length);
  }

  put(bytes: Buffer): void {
    const start = this.#claim(bytes.length);
    bytes.copy(this.#bytes, start);
  }

  integer(size: 1 | 2 | 4, value: number): void {
    const start = this.#claim(size);
    this.#bytes.writeIntBE(value, start, size);
  }

  long(value: number): void {
    const start = this.#claim(8);
    // The largest one stands for "never", and was rounded up when it was read.
    this.#bytes.writeBigInt64BE(value >= 2 ** 63 ? LARGEST_LONG : BigInt(value), start);
  }

  unsignedVarint(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.integer(1, (rest % 128) - 128);
    this.integer(1, rest);
  }

  varint(value: number): void {
    this.unsignedVarint(value >= 0 ? value * 2 : -value * 2 - 1);
  }

  #claim(length: number): number {
    const start = this.#length;
    this.#length += length;
    if (this.#length > this.#bytes.length) {
      const grown = Buffer.allocUnsafe(Math.max(this.#length + 256, this.#bytes.length * 2));
      this.#bytes.copy(grown, 0, 0, start);
      this.#bytes = grown;
    }
    return start;
  }
}
