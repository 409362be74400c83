import { ProtocolError } from '@rehearsal/support';
import { checkSize, FRAME_OVERHEAD } from '../../taps/check-size';
import { ByteReader, integerBytes } from './byte-reader';
import { decodeMethod, encodeMethod, type Method } from './methods';

const METHOD = 1;
const HEADER = 2;
const BODY = 3;
const HEARTBEAT = 8;
const FRAME_END = 0xce;
/** A type, a channel and a size come before the payload, and the end mark after it. */
const HEAD_LENGTH = 7;
const FRAMING = HEAD_LENGTH + 1;
const BASIC_CLASS = Buffer.from([0, 60, 0, 0]);
const WITH_CONTENT = new Set(['basic.publish', 'basic.deliver', 'basic.get-ok', 'basic.return']);

export interface Content {
  /** The flags and properties of the content header, as they came. */
  readonly properties: Buffer;
  readonly body: Buffer;
}

/** A method, with its content if it has any. */
export interface Command {
  readonly method: Method;
  readonly content?: Content | undefined;
  /** As it came, if it has. */
  readonly frames?: readonly Buffer[];
}

export function frameSize(bytes: Buffer, maxBodyBytes: number): number | undefined {
  // "AMQP" and a version: the client's first words, and the broker's answer to a version that it lacks.
  if (bytes[0] === 'A'.charCodeAt(0)) return 8;
  if (![METHOD, HEADER, BODY, HEARTBEAT].includes(bytes[0] ?? 0)) {
    throw new ProtocolError('It does not speak AMQP 0-9-1: it sent a frame of an unknown type.');
  }
  if (bytes.length < HEAD_LENGTH) return undefined;
  const size = bytes.readUInt32BE(3);
  checkSize(size, maxBodyBytes, FRAME_OVERHEAD);
  return size + FRAMING;
}

function frame(type: number, channel: number, payload: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(payload.length + FRAMING);
  bytes.writeUInt8(type);
  bytes.writeUInt16BE(channel, 1);
  bytes.writeUInt32BE(payload.length, 3);
  payload.copy(bytes, HEAD_LENGTH);
  bytes.writeUInt8(FRAME_END, bytes.length - 1);
  return bytes;
}

/** @param frameMax The largest frame that the connection allows; 0 for any. */
export function encodeCommand(channel: number, { method, content }: Command, frameMax: number): Buffer {
  const first = frame(METHOD, channel, encodeMethod(method));
  if (content === undefined) return first;
  const { properties, body } = content;
  const header = Buffer.concat([BASIC_CLASS, integerBytes(body.length, 8), properties]);
  const frames = [first, frame(HEADER, channel, header)];
  const step = frameMax === 0 ? body.length : frameMax - FRAMING;
  for (let start = 0; start < body.length; start += step) {
    frames.push(frame(BODY, channel, body.subarray(start, start + step)));
  }
  return Buffer.concat(frames);
}

interface Unfinished {
  readonly method: Method;
  readonly frames: Buffer[];
  readonly chunks: Buffer[];
  properties?: Buffer;
  missing: number;
}

/** Joins the frames of one direction of a connection, whose channels may take turns, into commands. */
export class CommandReader {
  readonly #unfinished = new Map<number, Unfinished>();

  constructor(
    private readonly maxBodyBytes: number,
    private readonly onCommand: (channel: number, command: Command) => void,
    private readonly onOtherFrame: (frame: Buffer) => void,
  ) {}

  read(bytes: Buffer): void {
    const type = bytes[0];
    const channel = bytes.readUInt16BE(1);
    const payload = bytes.subarray(HEAD_LENGTH, -1);
    const method = type === METHOD ? decodeMethod(payload) : undefined;
    const unfinished = type === HEADER || type === BODY ? this.#unfinished.get(channel) : undefined;
    unfinished?.frames.push(bytes);
    if (unfinished) this.#continue(channel, unfinished, payload);
    else if (method === undefined) this.onOtherFrame(bytes);
    else if (WITH_CONTENT.has(method.name))
      this.#unfinished.set(channel, { method, frames: [bytes], chunks: [], missing: 0 });
    else this.onCommand(channel, { method, frames: [bytes] });
  }

  #continue(channel: number, unfinished: Unfinished, payload: Buffer): void {
    if (unfinished.properties === undefined) {
      const reader = new ByteReader(payload);
      reader.take(BASIC_CLASS.length);
      unfinished.missing = reader.integer(8);
      unfinished.properties = payload.subarray(reader.offset);
      checkSize(unfinished.missing, this.maxBodyBytes);
    } else {
      unfinished.chunks.push(payload);
      unfinished.missing -= payload.length;
    }
    if (unfinished.missing > 0) return;
    const { method, properties, frames, chunks } = unfinished;
    this.#unfinished.delete(channel);
    this.onCommand(channel, { method, content: { properties, body: Buffer.concat(chunks) }, frames });
  }
}
