import type { PlainObject } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import { blockBytes, ByteReader } from './byte-reader';
import { readTable } from './field-table';

/** In the order of their flags, from the highest bit. The names are amqplib's. */
const PROPERTY_NAMES = [
  ...['contentType', 'contentEncoding', 'headers', 'deliveryMode', 'priority', 'correlationId', 'replyTo'],
  ...['expiration', 'messageId', 'timestamp', 'type', 'userId', 'appId'],
];
const NUMBER_WIDTHS: Readonly<Record<string, number>> = { deliveryMode: 1, priority: 1, timestamp: 8 };
const FIRST_FLAG = 0x8000;

export type Properties = PlainObject & { readonly headers?: PlainObject | undefined };

export interface AmqpEvent extends BrokerEvent {
  readonly exchange: string;
  readonly properties: Properties;
}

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

export function withHeaderTable(bytes: Buffer, change: (table: Buffer) => Buffer): Buffer {
  const reader = new ByteReader(bytes);
  const flags = reader.integer(2);
  const position = PROPERTY_NAMES.indexOf('headers');
  if ((flags & (FIRST_FLAG >> position)) === 0) return bytes;
  for (let index = 0; index < position; index++) if (flags & (FIRST_FLAG >> index)) reader.shortString();
  const before = bytes.subarray(0, reader.offset);
  const table = blockBytes(change(reader.block()));
  return Buffer.concat([before, table, bytes.subarray(reader.offset)]);
}

function headerText(value: unknown): string {
  return typeof value === 'string' || Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value);
}

export function amqpEvent(
  exchange: string,
  topic: string,
  payload: Buffer,
  properties: Properties,
): AmqpEvent {
  const { headers: table = {}, ...others } = properties;
  const entries: [string, unknown][] = [
    ...Object.entries(table),
    ...Object.entries(others).map(([name, value]): [string, unknown] => [
      name.replace(/[A-Z]/, '-$&'),
      value,
    ]),
    ['exchange', exchange],
  ];
  const headers = Object.fromEntries(
    entries
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.toLowerCase(), headerText(value)]),
  );
  return { topic, payload, headers, exchange, properties };
}
