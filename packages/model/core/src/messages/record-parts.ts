import { isUtf8 } from 'node:buffer';
import type { Content, RecordOf } from './message-parts';

/** The payload of a Kafka record whose value is null. It is told from an empty payload by being this very object. */
export const TOMBSTONE: Buffer = Buffer.alloc(0);

/** A binary number is often valid UTF-8, but no text has such characters. */
const CONTROL = /[^\P{Cc}\s]/u;

export function textOrBytes(bytes: Buffer): string | Buffer {
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text === undefined || CONTROL.test(text) ? bytes : text;
}

/** The content is dear, and so is asked for only if a schema may have a say. A registry's id follows a zero byte. */
export function keyOf(
  { key, rawKey, mayHaveKeySchema }: Pick<RecordOf<unknown>, 'key' | 'rawKey' | 'mayHaveKeySchema'>,
  message: { readonly content: Content },
): unknown {
  if (rawKey === undefined) return key;
  return (mayHaveKeySchema || rawKey[0] === 0 ? message.content.key : undefined) ?? textOrBytes(rawKey);
}

/** A copy of a message must not see its transaction end. */
export function frozenRecord<Recorded>(record: RecordOf<Recorded>): RecordOf<Recorded> {
  const state = record.transaction?.state;
  return state === undefined ? record : { ...record, transaction: { state } };
}
