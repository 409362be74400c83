import { ProtocolError } from '@rehearsal/support';
import { Reader } from '../bytes';
import type { Output } from './output';

/** Java's client puts this, and two versions, before blocks that each have their length. librdkafka writes one bare block. */
const XERIAL = Buffer.from('\x82SNAPPY\0', 'latin1');

function readBlock(bytes: Buffer, output: Output): void {
  const reader = new Reader(bytes);
  const end = output.length + reader.unsignedVarint();
  while (reader.left > 0) {
    const tag = reader.littleEndian(1);
    const [kind, rest] = [tag & 3, tag >> 2];
    if (kind === 0) {
      const length = 1 + (rest < 60 ? rest : reader.littleEndian(rest - 59));
      output.put(bytes, reader.skip(length), length);
    } else if (kind === 1) output.repeat((rest >> 3) * 256 + reader.littleEndian(1), 4 + (rest & 7));
    else output.repeat(reader.littleEndian(kind === 2 ? 2 : 4), 1 + rest);
  }
  if (output.length !== end) throw new ProtocolError('A block does not have the length that it states.');
}

export function readSnappy(bytes: Buffer, output: Output): void {
  if (!bytes.subarray(0, XERIAL.length).equals(XERIAL)) return readBlock(bytes, output);
  for (const reader = new Reader(bytes, 16); reader.left > 0;)
    readBlock(reader.take(reader.integer(4)), output);
}
