import type { BinaryWriter } from '@bufbuild/protobuf/wire';
import type { Violation } from '@rehearsal/core';
import { LimitError, messageOf } from '@rehearsal/support';
import type { Decoded } from './message-type';
import type { MessageCodec } from './value-codec';
import { Malformed, Reading, wire, Writing } from './wire';
import { unwrapped } from './write-message';
import { STRAY_NUMBER, writeMisfit } from './write-misfit';

/** A writer keeps the room that it once needed, so one that wrote more than this is let go. */
const LARGEST_KEPT = 1 << 20;

let spareWriter: BinaryWriter | undefined;

/** Why reading stopped, as the end of a sentence about the field. */
export function reasonOf(error: unknown): string {
  if (error instanceof Malformed) return error.message;
  const message = messageOf(error);
  if (message === 'premature EOF') return 'is cut short';
  return message === 'invalid varint' ? 'has a varint of more than 10 bytes' : `cannot be read: ${message}`;
}

export function decodeWhole(name: string, codec: MessageCodec, bytes: Buffer, maxDepth: number): Decoded {
  const violations: Violation[] = [];
  const input = new Reading(bytes, violations, maxDepth);
  try {
    return { value: codec.read(input, [0, bytes.length]), violations };
  } catch (error) {
    const { path } = input;
    const limitError = error instanceof LimitError ? error : undefined;
    const problem =
      limitError?.message ?? `The bytes are no ${name}: ${path || 'the message'} ${reasonOf(error)}.`;
    violations.push({ path, message: problem });
    return { value: undefined, violations, problem, limitError };
  }
}

export function encodeWhole(
  codec: MessageCodec,
  value: unknown,
  violations: Violation[],
  maxDepth: number,
): Buffer {
  const writer = spareWriter ?? new (wire().BinaryWriter)();
  spareWriter = undefined;
  const output = new Writing(writer, violations, maxDepth);
  try {
    const checked = codec.check(unwrapped(value), output);
    if (checked === undefined) writeMisfit(STRAY_NUMBER, unwrapped(value), output);
    else codec.write(checked, output);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    violations.push({
      path: '',
      message: `contains itself, or nests more than ${maxDepth} levels deep. Raise limits.maxDepth if it ends.`,
    });
    return Buffer.alloc(0);
  }
  const bytes = writer.finish();
  if (bytes.length > LARGEST_KEPT) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  spareWriter = writer;
  return Buffer.from(bytes);
}
