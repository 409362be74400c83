import type { PlainObject } from '@rehearsal/support';
import { blockBytes, ByteReader, integerBytes, shortStringBytes } from './byte-reader';
import { readTable, tableBytes, withoutField } from './field-table';

/** In the order of their flags, from the highest bit. The names are amqplib's. */
const PROPERTY_NAMES = [
  ...['contentType', 'contentEncoding', 'headers', 'deliveryMode', 'priority', 'correlationId', 'replyTo'],
  ...['expiration', 'messageId', 'timestamp', 'type', 'userId', 'appId'],
];
const NUMBER_WIDTHS: Readonly<Record<string, number>> = { deliveryMode: 1, priority: 1, timestamp: 8 };
const FIRST_FLAG = 0x8000;

export type Properties = PlainObject & { readonly headers?: PlainObject | undefined };

export function readProperties(bytes: Buffer): Properties {
  const reader = new ByteReader(bytes);
  const flags = reader.integer(2);
  const properties: PlainObject = {};
  for (const [index, name] of PROPERTY_NAMES.entries()) {
    if ((flags & (FIRST_FLAG >> index)) === 0) continue;
    const width = NUMBER_WIDTHS[name];
    if (width) properties[name] = reader.integer(width);
    else properties[name] = name === 'headers' ? readTable(reader.block()) : reader.shortString();
  }
  return properties;
}

export function propertyBytes(properties: Properties): Buffer {
  let flags = 0;
  const fields = PROPERTY_NAMES.flatMap((name, index) => {
    const value = properties[name];
    if (value === undefined) return [];
    flags |= FIRST_FLAG >> index;
    if (name === 'headers') return blockBytes(tableBytes(value as PlainObject));
    const width = NUMBER_WIDTHS[name];
    return width ? integerBytes(value as number, width) : shortStringBytes(value as string);
  });
  return Buffer.concat([integerBytes(flags, 2), ...fields]);
}

/**
 * The properties without one header. All else keeps its bytes.
 * @param keepsTable Whether a table that this leaves empty stays.
 */
export function withoutHeader(bytes: Buffer, unwanted: string, keepsTable: boolean): Buffer {
  const reader = new ByteReader(bytes);
  const flags = reader.integer(2);
  const position = PROPERTY_NAMES.indexOf('headers');
  if ((flags & (FIRST_FLAG >> position)) === 0) return bytes;
  for (let index = 0; index < position; index++) if (flags & (FIRST_FLAG >> index)) reader.shortString();
  const before = bytes.subarray(2, reader.offset);
  const table = withoutField(reader.block(), unwanted);
  const isKept = keepsTable || table.length > 0;
  const head = integerBytes(isKept ? flags : flags & ~(FIRST_FLAG >> position), 2);
  return Buffer.concat([head, before, ...(isKept ? [blockBytes(table)] : []), bytes.subarray(reader.offset)]);
}

/** The properties with a header of 64 bits set to 0. */
export function withZero(bytes: Buffer, header: string): Buffer {
  const label = Buffer.concat([shortStringBytes(header), Buffer.from('l')]);
  const start = bytes.indexOf(label) + label.length;
  return start < label.length ? bytes : Buffer.from(bytes).fill(0, start, start + 8);
}
