import { randomBytes } from 'node:crypto';

// RFC 6455 calls these frames. Here a frame is a whole message, which travels as one or more fragments.

export const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 } as const;
export const LONGEST_HEAD = 14;
export const LONGEST_CONTROL = 125;

export interface FragmentHead {
  readonly isFinal: boolean;
  /** The three bits that extensions use. */
  readonly reserved: number;
  readonly opcode: number;
  readonly mask: Buffer | undefined;
  /** Of the payload. */
  readonly length: number;
  /** Of the head itself. */
  readonly size: number;
}

/** Undefined until all of it is there. */
export function readHead(bytes: Buffer): FragmentHead | undefined {
  if (bytes.length < 2) return undefined;
  const [first, second] = [bytes.readUInt8(0), bytes.readUInt8(1)];
  const short = second & 0x7f;
  const maskAt = short === 127 ? 10 : short === 126 ? 4 : 2;
  const size = second & 0x80 ? maskAt + 4 : maskAt;
  if (bytes.length < size) return undefined;
  return {
    isFinal: first >= 0x80,
    reserved: (first >> 4) & 7,
    opcode: first & 0x0f,
    mask: size > maskAt ? bytes.subarray(maskAt, size) : undefined,
    length: short === 127 ? Number(bytes.readBigUInt64BE(2)) : short === 126 ? bytes.readUInt16BE(2) : short,
    size,
  };
}

/**
 * Puts a mask on or takes it off, in a copy.
 * @param offset Where `bytes` begin in their payload.
 */
export function toggleMask(bytes: Buffer, mask: Buffer, offset = 0): Buffer {
  const toggled = Buffer.allocUnsafe(bytes.length);
  const turn = offset % 4;
  for (let index = 0; index < bytes.length; index++) {
    toggled[index] = (bytes[index] as number) ^ (mask[(index + turn) & 3] as number);
  }
  return toggled;
}

export function writeFragment(opcode: number, payload: Buffer, isFinal: boolean, isMasked: boolean): Buffer {
  const { length } = payload;
  const short = length > 0xffff ? 127 : length > 125 ? 126 : length;
  const head = Buffer.alloc(short === 127 ? 10 : short === 126 ? 4 : 2);
  head[0] = (isFinal ? 0x80 : 0) | opcode;
  head[1] = (isMasked ? 0x80 : 0) | short;
  if (short === 127) head.writeBigUInt64BE(BigInt(length), 2);
  else if (short === 126) head.writeUInt16BE(length, 2);
  if (!isMasked) return Buffer.concat([head, payload]);
  const mask = randomBytes(4);
  return Buffer.concat([head, mask, toggleMask(payload, mask)]);
}
