import type { Direction, FramedWire } from '@rehearsal/contract';
import { ValidationError } from '@rehearsal/core';

/** An altered message may break its contract. But what the bytes cannot hold would be left out, and arrive as valid. */
export function writeAltered(framed: FramedWire, direction: Direction, value: unknown): Buffer {
  try {
    return framed.writeFrame(direction, value, { validate: true });
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    const payload = framed.writeFrame(direction, value, { validate: false });
    if (!framed.readFrame(direction, payload).violations?.length) throw error;
    return payload;
  }
}
