import { gunzipSync } from 'node:zlib';
import { codeOf, LimitError, messageOf, ProtocolError } from '@rehearsal/support';
import { readLz4 } from './codecs/lz4';
import { Output } from './codecs/output';
import { readSnappy } from './codecs/snappy';
import { readZstd } from './codecs/zstd';
import { pastLimit } from './limits';

const MOST_SLACK = 1.25;

type Decompress = (bytes: Buffer, limit: number) => Buffer;

function collecting(read: (bytes: Buffer, output: Output) => void): Decompress {
  return (bytes, limit) => {
    const output = new Output(limit);
    read(bytes, output);
    return output.written;
  };
}

const CODECS: readonly (readonly [name: string, Decompress])[] = [
  ['none', (bytes) => bytes],
  ['gzip', (bytes, limit) => gunzipSync(bytes, { maxOutputLength: limit })],
  ['snappy', collecting(readSnappy)],
  ['lz4', collecting(readLz4)],
  ['zstd', collecting(readZstd)],
];

/** @param codec The lowest three bits of a batch's attributes. */
export function decompress(codec: number, bytes: Buffer, limit: number): Buffer {
  const [name, read] = CODECS[codec] ?? [];
  if (read === undefined) throw new ProtocolError(`A batch of records has the unknown compression ${codec}.`);
  try {
    const plain = read(bytes, limit);
    // Recorded events keep the whole buffer alive, and zlib's has 16 KiB however little is in it.
    return codec !== 0 && plain.buffer.byteLength > plain.length * MOST_SLACK ? Buffer.from(plain) : plain;
  } catch (cause) {
    if (cause instanceof LimitError) throw cause;
    if (codeOf(cause) === 'ERR_BUFFER_TOO_LARGE')
      throw pastLimit('A batch of records, when it is decompressed,', limit);
    const why = cause instanceof ProtocolError ? ` ${messageOf(cause)}` : '';
    throw new ProtocolError(`A batch of records is not valid ${name}.${why}`, { cause });
  }
}
