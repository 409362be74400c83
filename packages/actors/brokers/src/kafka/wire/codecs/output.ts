import { ProtocolError } from '@rehearsal/support';
import { pastLimit } from '../limits';

/** Below this, a loop is quicker than a call of `copy`. */
const SHORT = 48;

/** What a batch is decompressed into. It never grows past its limit. */
export class Output {
  length = 0;
  #bytes = Buffer.allocUnsafe(1024);

  constructor(private readonly limit: number) {}

  get written(): Buffer {
    return this.#bytes.subarray(0, this.length);
  }

  put(source: Uint8Array, from = 0, length = source.length): void {
    const start = this.#claim(length);
    const bytes = this.#bytes;
    if (length >= SHORT) bytes.set(source.subarray(from, from + length), start);
    else for (let index = 0; index < length; index++) bytes[start + index] = source[from + index] as number;
  }

  /** Repeats what begins `distance` bytes back, which may run on into the repeat itself. */
  repeat(distance: number, length: number): void {
    if (distance === 0 || distance > this.length)
      throw new ProtocolError('It repeats bytes that are not there.');
    const start = this.#claim(length);
    const bytes = this.#bytes;
    const from = start - distance;
    if (length >= SHORT)
      bytes.fill(bytes.subarray(from, from + Math.min(distance, length)), start, this.length);
    else for (let index = 0; index < length; index++) bytes[start + index] = bytes[from + index] as number;
  }

  #claim(length: number): number {
    const start = this.length;
    this.length += length;
    if (this.length > this.limit) throw pastLimit('A batch of records, when it is decompressed,', this.limit);
    if (this.length > this.#bytes.length) {
      const grown = Buffer.allocUnsafe(Math.min(Math.max(this.length, this.#bytes.length * 2), this.limit));
      this.#bytes.copy(grown, 0, 0, start);
      this.#bytes = grown;
    }
    return start;
  }
}
