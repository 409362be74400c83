import { Item } from '@rehearsal/core';
import { writeJson } from '../json/write-json';

/** Bytes and text go as they are, an XML item as XML, and anything else as JSON. */
export function toPayload(value: unknown): Buffer {
  if (value === undefined) return Buffer.alloc(0);
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value))
    return Buffer.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  return Buffer.from(value instanceof Item && value.element ? value.toXml() : writeJson(value));
}
