import { gzipSync } from 'node:zlib';
import { loadDependency, ProtocolError } from '@rehearsal/support';
import { Reader, Writer } from './bytes';
import { decompress } from './compression';

export const ATTRIBUTES = { compression: 7, logAppendTime: 8, transactional: 16, control: 32 } as const;

/** Where the parts of a batch begin. The checksum covers the attributes and all that follows. */
const AT = { length: 8, leaderEpoch: 12, magic: 16, checksum: 17, attributes: 21, sequence: 53, records: 61 };
const GZIP = 1;

export interface BatchHead {
  readonly baseOffset: number;
  readonly leaderEpoch: number;
  readonly attributes: number;
  /** It stays as it was when records are taken out, so that a consumer moves past them. */
  readonly lastOffsetDelta: number;
  readonly baseTimestamp: number;
  readonly maxTimestamp: number;
  readonly producerId: number;
  readonly producerEpoch: number;
  readonly baseSequence: number;
}

export interface Batch extends BatchHead {
  readonly count: number;
  /** All of it, as it came. */
  readonly bytes: Buffer;
}

/** For the head of a batch that no idempotent producer has sent. */
export const NO_PRODUCER = { producerId: -1, producerEpoch: -1, baseSequence: -1 };

export function lastOffsetOf({ baseOffset, lastOffsetDelta }: BatchHead): number {
  return baseOffset + lastOffsetDelta;
}

export function endOf(batch: BatchHead): number {
  return lastOffsetOf(batch) + 1;
}

export type RecordHeader = readonly [name: string, value: Buffer | null];

export interface KafkaRecord {
  readonly timestampDelta: number;
  readonly offsetDelta: number;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers: readonly RecordHeader[];
}

/** The whole ones. A fetch may end in part of a batch, which its consumer asks for again. */
export function readBatches(bytes: Buffer): Batch[] {
  const batches: Batch[] = [];
  for (const outer = new Reader(bytes); outer.left > AT.magic;) {
    const size = AT.leaderEpoch + bytes.readInt32BE(outer.offset + AT.length);
    if (size > outer.left) break;
    const magic = bytes[outer.offset + AT.magic];
    if (magic !== 2)
      throw new ProtocolError(
        `Records have the format ${magic}. Only 2, that of Kafka 0.11 and later, is read.`,
      );
    const batch = outer.take(size);
    const reader = new Reader(batch);
    const baseOffset = reader.long();
    reader.skip(4);
    const leaderEpoch = reader.integer(4);
    reader.skip(AT.attributes - AT.magic);
    batches.push({
      baseOffset,
      leaderEpoch,
      attributes: reader.integer(2),
      lastOffsetDelta: reader.integer(4),
      baseTimestamp: reader.long(),
      maxTimestamp: reader.long(),
      producerId: reader.long(),
      producerEpoch: reader.integer(2),
      baseSequence: reader.integer(4),
      count: reader.integer(4),
      bytes: batch,
    });
  }
  return batches;
}

function readPart(reader: Reader): Buffer | null {
  const length = reader.varint();
  return length < 0 ? null : reader.take(length);
}

function writePart(writer: Writer, part: Buffer | null): void {
  writer.varint(part?.length ?? -1);
  if (part) writer.put(part);
}

const NO_HEADERS: readonly RecordHeader[] = [];

function readRecord(reader: Reader): KafkaRecord {
  const end = reader.varint() + reader.offset;
  reader.skip(1);
  const timestampDelta = reader.varint();
  const offsetDelta = reader.varint();
  const key = readPart(reader);
  const value = readPart(reader);
  let headers: RecordHeader[] | undefined;
  for (let count = reader.count(reader.varint()); count > 0; count--)
    (headers ??= []).push([String(readPart(reader)), readPart(reader)]);
  if (reader.offset !== end)
    throw new ProtocolError('A Kafka record does not have the length that it states.');
  return { timestampDelta, offsetDelta, key, value, headers: headers ?? NO_HEADERS };
}

/** @param limit How many bytes they may come to when they are decompressed. */
export function recordsOf({ attributes, count, bytes }: Batch, limit: number): KafkaRecord[] {
  const reader = new Reader(
    decompress(attributes & ATTRIBUTES.compression, bytes.subarray(AT.records), limit),
  );
  const records: KafkaRecord[] = [];
  for (let left = reader.count(count); left > 0; left--) records.push(readRecord(reader));
  return records;
}

function checksumOf(batch: Buffer): number {
  return loadDependency<{ buf: (bytes: Buffer) => number }>('crc-32/crc32c').buf(
    batch.subarray(AT.attributes),
  );
}

export function isIntact({ bytes }: Batch): boolean {
  return bytes.readInt32BE(AT.checksum) === checksumOf(bytes);
}

function sealed(batch: Buffer): Buffer {
  batch.writeInt32BE(batch.length - AT.leaderEpoch, AT.length);
  batch.writeInt32BE(checksumOf(batch), AT.checksum);
  return batch;
}

export function withSequence({ bytes }: Batch, baseSequence: number): Buffer {
  const copy = Buffer.from(bytes);
  copy.writeInt32BE(baseSequence, AT.sequence);
  return sealed(copy);
}

function writeRecord(outer: Writer, { timestampDelta, offsetDelta, key, value, headers }: KafkaRecord): void {
  const writer = new Writer();
  writer.integer(1, 0);
  writer.varint(timestampDelta);
  writer.varint(offsetDelta);
  for (const part of [key, value]) writePart(writer, part);
  writer.varint(headers.length);
  for (const [name, header] of headers)
    for (const part of [Buffer.from(name), header]) writePart(writer, part);
  writePart(outer, writer.written);
}

/** Any compression is written as gzip, which every broker and client reads. */
export function writeBatch(head: BatchHead, records: readonly KafkaRecord[]): Buffer {
  const body = new Writer();
  for (const record of records) writeRecord(body, record);
  const isCompressed = (head.attributes & ATTRIBUTES.compression) !== 0 && records.length > 0;
  const writer = new Writer();
  writer.long(head.baseOffset);
  writer.integer(4, 0);
  writer.integer(4, head.leaderEpoch);
  writer.integer(1, 2);
  writer.integer(4, 0);
  writer.integer(2, (head.attributes & ~ATTRIBUTES.compression) | (isCompressed ? GZIP : 0));
  writer.integer(4, head.lastOffsetDelta);
  for (const long of [head.baseTimestamp, head.maxTimestamp, head.producerId]) writer.long(long);
  writer.integer(2, head.producerEpoch);
  writer.integer(4, head.baseSequence);
  writer.integer(4, records.length);
  writer.put(isCompressed ? gzipSync(body.written) : body.written);
  return sealed(writer.written);
}
