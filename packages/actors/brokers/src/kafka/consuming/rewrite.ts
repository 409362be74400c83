import { TOMBSTONE } from '@rehearsal/core';
import type { KafkaEvent } from '../kafka-event';
import { ATTRIBUTES, writeBatch, type Batch, type KafkaRecord } from '../wire/batches';

/** A commit marker of no transaction. Its key is a version and a type, and its value a version and an epoch. */
const MARKER = { key: Buffer.from([0, 0, 0, 1]), value: Buffer.alloc(6) };

export function lastOffsetOf({ baseOffset, lastOffsetDelta }: Batch): number {
  return baseOffset + lastOffsetDelta;
}

/** The batch with only these records, each with the payload of its event. */
export function batchWith(batch: Batch, kept: readonly (readonly [KafkaRecord, KafkaEvent])[]): Buffer {
  const records = kept.map(([record, { payload }]) => ({
    ...record,
    value: payload === TOMBSTONE ? null : payload,
  }));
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
