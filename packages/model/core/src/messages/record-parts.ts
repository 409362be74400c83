import { isUtf8 } from 'node:buffer';

/** The payload of a Kafka record whose value is null. It is told from an empty payload by being this very object. */
export const TOMBSTONE: Buffer = Buffer.alloc(0);

/** A binary number is often valid UTF-8, but no text has such characters. */
const CONTROL = /[^\P{Cc}\s]/u;

export function textOrBytes(bytes: Buffer): string | Buffer {
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text === undefined || CONTROL.test(text) ? bytes : text;
}
