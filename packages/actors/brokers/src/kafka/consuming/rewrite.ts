import { TOMBSTONE } from '@rehearsal/core';
import { lastOffsetOf, NO_PRODUCER, writeBatch, type Batch, type KafkaRecord } from '../wire/batches';
import { writeMarker } from '../wire/marker';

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
  return writeMarker({ ...batch, ...NO_PRODUCER, baseOffset: lastOffsetOf(batch) }, true);
}
