import type { FramedWire, Operation } from '@rehearsal/contract';
import { isPlainObject, mapFields } from '@rehearsal/support';

function withBase64(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return value.toString('base64');
  if (Array.isArray(value)) return value.map(withBase64);
  return isPlainObject(value) ? mapFields(value, withBase64) : value;
}

/** Undefined unless the operation's bodies are series of messages. */
export function framedWireOf(operation: Operation): FramedWire | undefined {
  return operation.events ? undefined : operation.wire.framed;
}

/** A value as it is printed. The JSON form of a binary message has its bytes in base64. */
export function printedValue(operation: Operation, value: unknown): unknown {
  return framedWireOf(operation) ? withBase64(value) : value;
}
