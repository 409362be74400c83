import { loadDependency, ProtocolError } from '@rehearsal/support';
import { Reader } from '../bytes';
import type { Output } from './output';

const MAGIC = Buffer.from('28b52ffd', 'hex');
const HAS = { noWindow: 32, checksum: 4 };
const BLOCK = { repeated: 1, compressed: 2, largest: 2 ** 17 };
/** As a power of two. zstd itself refuses a larger one by default. */
const LARGEST_WINDOW = 27;

/**
 * fzstd allocates the window that a frame states, and moves all of it for each block. So the frame gets a head with
 * no larger a window than its blocks can fill.
 */
function takeFrame(reader: Reader): Buffer {
  if (!reader.take(4).equals(MAGIC)) throw new ProtocolError('It does not begin as a frame does.');
  const flags = reader.littleEndian(1);
  const hasWindow = !(flags & HAS.noWindow);
  const stated = hasWindow ? 10 + Math.ceil(reader.littleEndian(1) / 8) : Infinity;
  const [dictionary, contentSize] = [[0, 1, 2, 4][flags & 3], [hasWindow ? 0 : 1, 2, 4, 8][flags >> 6]];
  reader.skip((dictionary as number) + (contentSize as number));
  const start = reader.offset;
  let most = 0;
  for (let head = 0; (head & 1) === 0;) {
    head = reader.littleEndian(3);
    const [kind, size] = [(head >> 1) & 3, head >> 3];
    most += kind === BLOCK.compressed ? BLOCK.largest : size;
    reader.skip(kind === BLOCK.repeated ? 1 : size);
  }
  const blocks = reader.bytes.subarray(start, reader.offset);
  if (flags & HAS.checksum) reader.skip(4);
  const window = Math.max(17, Math.min(stated, Math.ceil(Math.log2(most)), LARGEST_WINDOW));
  return Buffer.concat([MAGIC, Buffer.of(0, (window - 10) * 8), blocks]);
}

export function readZstd(bytes: Buffer, output: Output): void {
  const { Decompress } = loadDependency<typeof import('fzstd')>('fzstd');
  for (const reader = new Reader(bytes); reader.left > 0;)
    new Decompress((block) => output.put(block)).push(takeFrame(reader), true);
}
