import { ProtocolError } from '@rehearsal/support';

/** Reads AMQP's basic types one after another. */
export class ByteReader {
  offset = 0;

  constructor(private readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.offset >= this.bytes.length;
  }

  take(length: number): Buffer {
    if (this.offset + length > this.bytes.length) throw new ProtocolError('An AMQP frame is cut short.');
    return this.bytes.subarray(this.offset, (this.offset += length));
  }

  /** Unsigned, of 1, 2, 4 or 8 bytes. */
  integer(length: number): number {
    const bytes = this.take(length);
    return length === 8 ? Number(bytes.readBigUInt64BE()) : bytes.readUIntBE(0, length);
  }

  shortString(): string {
    return this.take(this.integer(1)).toString();
  }

  /** A long string, an array or a table, without its length. */
  block(): Buffer {
    return this.take(this.integer(4));
  }
}

export function integerBytes(value: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (length === 8) bytes.writeBigUInt64BE(BigInt(value));
  else bytes.writeUIntBE(value, 0, length);
  return bytes;
}

export function shortStringBytes(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length <= 255) return Buffer.concat([integerBytes(bytes.length, 1), bytes]);
  throw new ProtocolError(`The AMQP name "${text}" is longer than 255 bytes.`);
}

export function blockBytes(bytes: Buffer): Buffer {
  return Buffer.concat([integerBytes(bytes.length, 4), bytes]);
}
