import { TOMBSTONE } from '@rehearsal/core';
import { ATTRIBUTES, writeBatch, type Batch, type KafkaRecord } from '../wire/batches';

/** A commit marker of no transaction. Its key is a version and a type, and its value a version and an epoch. */
const MARKER = { key: Buffer.from([0, 0, 0, 1]), value: Buffer.alloc(6) };

export function lastOffsetOf({ baseOffset, lastOffsetDelta }: Batch): number {
  return baseOffset + lastOffsetDelta;
}

export function withPayload(record: KafkaRecord, payload: Buffer): KafkaRecord {
  return { ...record, value: payload === TOMBSTONE ? null : payload };
}

/** The batch with only these records. */
export function batchWith(batch: Batch, records: readonly KafkaRecord[]): Buffer {
  return writeBatch({ ...batch, lastOffsetDelta: records.at(-1)?.offsetDelta ?? 0 }, records);
}

/**
 * Takes a consumer past the end of a batch whose last records are hidden. An empty batch would do for most, as after
 * compaction, but kafkajs moves only by records. Every client steps over a control record.
 */
export function stepOver(batch: Batch): Buffer {
  const head = {
    ...batch,
    baseOffset: lastOffsetOf(batch),
    lastOffsetDelta: 0,
    attributes: ATTRIBUTES.control | ATTRIBUTES.transactional,
    producerId: -1,
    producerEpoch: -1,
    baseSequence: -1,
  };
  return writeBatch(head, [{ ...MARKER, timestampDelta: 0, offsetDelta: 0, headers: [] }]);
}
