import type { FieldDescriptorProto } from '@bufbuild/protobuf/wkt';
import { types } from '../library';
import type { Cursor } from './cursor';

const ESCAPED: Readonly<Record<string, string>> = { '\n': 'n', '\r': 'r', '\t': 't' };

function escaped(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[^ -~]|["'\\]/g, (sign) => {
    const octal = sign.charCodeAt(0).toString(8).padStart(3, '0');
    return `\\${/["'\\]/.test(sign) ? sign : (ESCAPED[sign] ?? octal)}`;
  });
}

function parseReal(cursor: Cursor): string {
  const sign = cursor.take('-') ? '-' : '';
  if (cursor.take('nan')) return 'nan';
  if (cursor.take('inf')) return `${sign}inf`;
  if (cursor.peek().kind !== 'number') cursor.expected('a number as the default');
  const { text } = cursor.next();
  const value = /^0[0-7]+$/.test(text)
    ? parseInt(text, 8)
    : /^0x/i.test(text)
      ? Number(text)
      : parseFloat(text);
  return sign + (Number.isFinite(value) ? String(value) : 'inf');
}

/** A field's default, as a descriptor writes it. */
export function parseDefault(cursor: Cursor, field: FieldDescriptorProto): string {
  if (field.typeName !== '') return cursor.word('a value of the enumeration as the default');
  const type = types()[field.type];
  if (type === 'STRING') return cursor.bytes('the default').toString();
  if (type === 'BYTES') return escaped(cursor.bytes('the default'));
  if (type === 'FLOAT' || type === 'DOUBLE') return parseReal(cursor);
  if (type === 'BOOL')
    return cursor.at('true') || cursor.at('false') ? cursor.next().text : cursor.expected('true or false');
  const count = 2n ** BigInt(type.slice(-2));
  const least = /^(UINT|FIXED)/.test(type) ? 0n : -count / 2n;
  return String(cursor.integer('the default', least, least + count - 1n));
}
