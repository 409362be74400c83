import type { Headers } from '@rehearsal/core';
import type { BrokerEvent } from '../broker-event';
import type { KafkaRecord, RecordHeader } from './wire/batches';

export interface KafkaEvent extends BrokerEvent {
  readonly key?: Buffer | undefined;
  readonly partition?: number | undefined;
  readonly isTombstone: boolean;
  readonly timestamp: number;
  /** As they are on the wire, where they may repeat, and be bytes or null. */
  readonly recordHeaders: readonly RecordHeader[];
}

const EMPTY = Buffer.alloc(0);

function headersOf(headers: readonly RecordHeader[]): Headers {
  return Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value?.toString() ?? '']));
}

export function kafkaEvent(
  topic: string,
  partition: number,
  record: KafkaRecord,
  baseTimestamp: number,
): KafkaEvent {
  const { key, value, headers, timestampDelta } = record;
  return {
    topic,
    partition,
    key: key ?? undefined,
    payload: value ?? EMPTY,
    isTombstone: value === null,
    timestamp: baseTimestamp + timestampDelta,
    headers: headersOf(headers),
    recordHeaders: headers,
  };
}
