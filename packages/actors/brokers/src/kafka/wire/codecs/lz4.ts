import { ProtocolError } from '@rehearsal/support';
import { Reader } from '../bytes';
import type { Output } from './output';

const MAGIC = 0x184d2204;
const HAS = { blockChecksums: 16, contentSize: 8, dictionary: 1 };
/** In the size of a block that is not compressed. */
const STORED = 2 ** 31;

function lengthFrom(nibble: number, reader: Reader): number {
  let length = nibble;
  for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = reader.littleEndian(1);
  return length;
}

function readBlock(bytes: Buffer, output: Output): void {
  for (const reader = new Reader(bytes); reader.left > 0;) {
    const token = reader.littleEndian(1);
    const length = lengthFrom(token >> 4, reader);
    output.put(bytes, reader.skip(length), length);
    if (reader.left > 0) output.repeat(reader.littleEndian(2), 4 + lengthFrom(token & 15, reader));
  }
}

/** The frame's checksums are passed over, since the batch has one of its own. */
export function readLz4(bytes: Buffer, output: Output): void {
  const reader = new Reader(bytes);
  if (reader.littleEndian(4) !== MAGIC) throw new ProtocolError('It does not begin as a frame does.');
  const flags = reader.littleEndian(1);
  reader.skip(2 + (flags & HAS.contentSize ? 8 : 0) + (flags & HAS.dictionary ? 4 : 0));
  for (let size = reader.littleEndian(4); size !== 0; size = reader.littleEndian(4)) {
    if (size >= STORED) output.put(reader.take(size - STORED));
    else readBlock(reader.take(size), output);
    if (flags & HAS.blockChecksums) reader.skip(4);
  }
}
