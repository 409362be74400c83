import { gunzipSync } from 'node:zlib';
import { loadDependency, ProtocolError } from '@rehearsal/support';
import { Reader } from './bytes';

/** Java's client puts this before blocks of snappy, each with its length. */
const XERIAL = Buffer.from('\x82SNAPPY\0', 'latin1');

function unsnappy(bytes: Buffer, limit: number): Buffer {
  const { uncompress } = loadDependency<{ uncompress: (bytes: Buffer, limit: number) => Buffer }>('snappyjs');
  if (!bytes.subarray(0, 8).equals(XERIAL)) return uncompress(bytes, limit);
  const blocks: Buffer[] = [];
  for (const reader = new Reader(bytes, 16); reader.left > 0;)
    blocks.push(uncompress(reader.take(reader.integer(4)), limit));
  return Buffer.concat(blocks);
}

type Library = { decompress: (bytes: Uint8Array) => Uint8Array };

/** @param codec The lowest three bits of a batch's attributes. */
export function decompress(codec: number, bytes: Buffer, limit: number): Buffer {
  if (codec === 0) return bytes;
  if (codec === 1) return gunzipSync(bytes, { maxOutputLength: limit });
  if (codec === 2) return unsnappy(bytes, limit);
  if (codec > 4) throw new ProtocolError(`A batch of records has the unknown compression ${codec}.`);
  return Buffer.from(loadDependency<Library>(codec === 3 ? 'lz4js' : 'fzstd').decompress(bytes));
}
