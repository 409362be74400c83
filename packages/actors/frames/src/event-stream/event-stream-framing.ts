import { NO_BODY } from '@rehearsal/http';
import { Beginning } from '../beginning';
import { FRAMING_ALLOWANCE, type Frame, type Framing, type Piece } from '../framing';
import { readEvent, writeEvent } from './event-codec';

const [LF, CR, COLON] = [0x0a, 0x0d, 0x3a];
const BOM = [0xef, 0xbb, 0xbf];

/**
 * Server-sent events. It finds where each block of lines ends, which a parser does not tell. A comment before a
 * block is a block of its own, since a heartbeat may have no blank line after it.
 */
export class EventStreamFraming implements Framing {
  /** How much of a byte order mark has come; Infinity once it is too late for one. */
  #markSeen = 0;
  #block: { readonly lines: Beginning; readonly isComment: boolean } | undefined;
  #isLineEmpty = true;
  #isAfterCr = false;

  constructor(private readonly maxBytes: number) {}

  *split(chunk: Buffer): Generator<Piece> {
    let start = this.#skipMark(chunk);
    if (start > 0) yield { bytes: chunk.subarray(0, start), role: 'aside' };
    while (start < chunk.length) {
      const { lines, isComment } = (this.#block ??= {
        lines: new Beginning(this.maxBytes + FRAMING_ALLOWANCE),
        isComment: chunk[start] === COLON || chunk[start] === LF,
      });
      const end = this.#endOfBlock(chunk, start, isComment);
      const bytes = chunk.subarray(start, end);
      start += bytes.length;
      if (!isComment) lines.add(bytes);
      if (end !== undefined) this.#block = undefined;
      if (end === undefined) yield { bytes, role: 'part' };
      else yield { bytes, role: 'last', frame: isComment ? undefined : this.#read(lines) };
    }
  }

  /** Whole lines with no data, such as a `retry`, begin no event. */
  get isInsideFrame(): boolean {
    const block = this.#block;
    if (block === undefined || block.isComment) return false;
    return !this.#isLineEmpty || this.#read(block.lines) !== undefined;
  }

  finish(): Buffer {
    return NO_BODY;
  }

  write(frame: Frame): Buffer {
    return writeEvent(frame);
  }

  /** The mark must stay at the start, wherever a fault moves the first event. */
  #skipMark(chunk: Buffer): number {
    let length = 0;
    for (; length < chunk.length && chunk[length] === BOM[this.#markSeen]; length++) this.#markSeen++;
    if (length < chunk.length) this.#markSeen = Infinity;
    return length;
  }

  #endOfBlock(chunk: Buffer, start: number, isOneLine: boolean): number | undefined {
    // The LF of a CRLF that ended the block before is a block by itself, so that it waits for nothing.
    if (isOneLine && this.#isAfterCr && chunk[start] === LF) {
      this.#isAfterCr = false;
      return start + 1;
    }
    for (let index = start; index < chunk.length; index++) {
      const byte = chunk[index];
      const isSecondHalf = this.#isAfterCr && byte === LF;
      this.#isAfterCr = byte === CR;
      if (byte !== LF && byte !== CR) this.#isLineEmpty = false;
      else if (isSecondHalf) continue;
      else if (!this.#isLineEmpty && !isOneLine) this.#isLineEmpty = true;
      else {
        const hasSecondHalf = byte === CR && chunk[index + 1] === LF;
        this.#isLineEmpty = true;
        this.#isAfterCr &&= !hasSecondHalf;
        return index + (hasSecondHalf ? 2 : 1);
      }
    }
    return undefined;
  }

  #read(lines: Beginning): Frame | undefined {
    const event = readEvent(lines.bytes);
    if (event === undefined && lines.isWhole) return undefined;
    const { data = NO_BODY, headers, garbledHeaders } = event ?? {};
    const isPartial = !lines.isWhole || data.length > this.maxBytes;
    return {
      payload: isPartial ? data.subarray(0, this.maxBytes) : data,
      isBinary: false,
      headers,
      isPartial,
      garbledHeaders,
    };
  }
}
