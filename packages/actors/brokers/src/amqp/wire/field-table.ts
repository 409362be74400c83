import { ProtocolError, setField, type PlainObject } from '@rehearsal/support';
import { blockBytes, ByteReader, shortStringBytes } from './byte-reader';

/** By type tag: the width, and how to read it. These are RabbitMQ's tags, which all clients follow. */
const FIXED: Readonly<Record<string, readonly [number, (bytes: Buffer) => unknown]>> = {
  V: [0, () => null],
  t: [1, (bytes) => bytes[0] !== 0],
  b: [1, (bytes) => bytes.readInt8()],
  B: [1, (bytes) => bytes.readUInt8()],
  s: [2, (bytes) => bytes.readInt16BE()],
  u: [2, (bytes) => bytes.readUInt16BE()],
  I: [4, (bytes) => bytes.readInt32BE()],
  i: [4, (bytes) => bytes.readUInt32BE()],
  l: [8, (bytes) => Number(bytes.readBigInt64BE())],
  L: [8, (bytes) => Number(bytes.readBigInt64BE())],
  T: [8, (bytes) => Number(bytes.readBigUInt64BE())],
  f: [4, (bytes) => bytes.readFloatBE()],
  d: [8, (bytes) => bytes.readDoubleBE()],
  D: [5, (bytes) => bytes.readUInt32BE(1) / 10 ** bytes.readUInt8()],
};

function readValue(reader: ByteReader): unknown {
  const tag = reader.take(1).toString('latin1');
  const fixed = FIXED[tag];
  if (fixed) return fixed[1](reader.take(fixed[0]));
  if (tag === 'S') return reader.block().toString();
  if (tag === 'x') return Buffer.from(reader.block());
  if (tag === 'F') return readTable(reader.block());
  if (tag !== 'A') throw new ProtocolError(`An AMQP table has a field of the unknown type "${tag}".`);
  const entries = [];
  for (const inner = new ByteReader(reader.block()); !inner.isDone;) entries.push(readValue(inner));
  return entries;
}

export function readTable(bytes: Buffer): PlainObject {
  const table: PlainObject = {};
  const reader = new ByteReader(bytes);
  while (!reader.isDone) setField(table, reader.shortString(), readValue(reader));
  return table;
}

/** Our own events have no other headers than texts. */
export function tableBytes(table: Readonly<Record<string, unknown>>): Buffer {
  const fields = Object.entries(table).flatMap(([name, value]) => [
    shortStringBytes(name),
    Buffer.from('S'),
    blockBytes(Buffer.from(String(value))),
  ]);
  return Buffer.concat(fields);
}

export function withoutField(bytes: Buffer, unwanted: string): Buffer {
  for (const reader = new ByteReader(bytes); !reader.isDone;) {
    const start = reader.offset;
    const name = reader.shortString();
    readValue(reader);
    if (name === unwanted) return Buffer.concat([bytes.subarray(0, start), bytes.subarray(reader.offset)]);
  }
  return bytes;
}
