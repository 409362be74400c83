import { clock } from '@rehearsal/support';
import type { RequestOf } from '../wire/api';
import { DeleteRecords, OffsetForLeaderEpoch } from '../wire/apis/admin';
import { Fetch, ListOffsets } from '../wire/apis/records';
import { endOf, ATTRIBUTES, recordsOf } from '../wire/batches';
import type { Partition, StoredBatch } from './partition';
import { noteOverdue } from './removal';
import {
  failure,
  LEADER_EPOCH,
  perPartition,
  refuse,
  serve,
  type Reply,
  type Service,
  type Surroundings,
} from './service';
import type { Topics } from './topics';

const READ_COMMITTED = 1;
const TIMES = { latest: -1, earliest: -2, highest: -3, earliestLocal: -4 };
/** Kafka's default for `fetch.max.bytes`. */
const MAX_FETCH_BYTES = 55 * 2 ** 20;
/** Some clients neither stop nor send a heartbeat while they fetch, and ask us to wait for 5 or 10 s. */
const LONGEST_EMPTY_WAIT = 500;

function visibleEnd(partition: Partition, isolationLevel: number): number {
  return isolationLevel === READ_COMMITTED ? partition.stableEnd : partition.end;
}

interface Reading {
  readonly response: Reply<typeof Fetch>;
  readonly size: number;
  readonly hasFailed: boolean;
  readonly sources: readonly Partition[];
}

function read(topics: Topics, request: RequestOf<typeof Fetch>, surroundings: Surroundings): Reading {
  const sources: Partition[] = [];
  let size = 0;
  const results = perPartition(request.topics, (name, { partition: index, fetchOffset, maxBytes }) => {
    const partition = topics.partition(name, index);
    if (fetchOffset < partition.start || fetchOffset > partition.end) refuse('OFFSET_OUT_OF_RANGE');
    sources.push(partition);
    const limit = Math.min(size + maxBytes, request.maxBytes, MAX_FETCH_BYTES);
    const batches: StoredBatch[] = [];
    for (const batch of partition.batches(fetchOffset, visibleEnd(partition, request.isolationLevel))) {
      // The first batch comes whatever its size, or its consumer would be stuck.
      if (size > 0 && size + batch.bytes.length > limit) break;
      size += batch.bytes.length;
      batches.push(batch);
    }
    if (batches.length > 0) noteOverdue(partition.topic, batches, surroundings);
    const last = batches.at(-1);
    return {
      highWatermark: partition.end,
      lastStableOffset: partition.stableEnd,
      logStartOffset: partition.start,
      abortedTransactions:
        request.isolationLevel !== READ_COMMITTED
          ? null
          : last
            ? partition.abortedWithin(fetchOffset, endOf(last))
            : [],
      records: Buffer.concat(batches.map(({ bytes }) => bytes)),
    };
  }).map(({ name, partitions }) => ({
    name,
    // Clients stumble over null, even beside an error.
    partitions: partitions.map((result) => ({ records: Buffer.alloc(0), ...result })),
  }));
  const hasFailed = results.some(({ partitions }) => partitions.some((result) => 'errorCode' in result));
  return { response: { topics: results }, size, hasFailed, sources };
}

/** The first record at or after a time. */
function seek(
  partition: Partition,
  end: number,
  time: number,
  maxBytes: number,
): { offset?: number; timestamp?: number; leaderEpoch?: number } {
  for (const batch of partition.batches(partition.start, end)) {
    if (batch.maxTimestamp < time) continue;
    for (const { offsetDelta, timestampDelta } of recordsOf(batch, maxBytes)) {
      const offset = batch.baseOffset + offsetDelta;
      const timestamp =
        batch.attributes & ATTRIBUTES.logAppendTime
          ? batch.maxTimestamp
          : batch.baseTimestamp + timestampDelta;
      if (timestamp >= time && offset >= partition.start)
        return { offset, timestamp, leaderEpoch: LEADER_EPOCH };
    }
  }
  return {};
}

/** Fetch sessions are declined, as the protocol allows, so each request names all its partitions. */
export function fetchServices(topics: Topics, surroundings: Surroundings): Service[] {
  const { after, maxBytes } = surroundings;
  return [
    serve(Fetch, (request, caller) => {
      if (request.sessionEpoch > 0) return failure('FETCH_SESSION_ID_NOT_FOUND');
      const isEnough = ({ size, hasFailed }: Reading): boolean => hasFailed || size >= request.minBytes;
      let reading = read(topics, request, surroundings);
      if (isEnough(reading) || request.maxWaitMs <= 0) return reading.response;

      const { sources } = reading;
      const deadline = clock.now() + request.maxWaitMs;
      return new Promise((resolve) => {
        const finish = (): void => {
          for (const stop of stops) stop();
          for (const { watchers } of sources) watchers.delete(look);
          resolve(reading.response);
        };
        const look = (): void => {
          reading = read(topics, request, surroundings);
          if (isEnough(reading)) finish();
        };
        const stops = [
          caller.onClose(finish),
          after(Math.min(request.maxWaitMs, LONGEST_EMPTY_WAIT), () => {
            if (reading.size === 0) finish();
            else stops.push(after(Math.max(0, deadline - clock.now()), finish));
          }),
        ];
        for (const { watchers } of sources) watchers.add(look);
        caller.onHurry(() => reading.size === 0 && finish());
      });
    }),

    serve(ListOffsets, ({ topics: asked, isolationLevel }) => ({
      topics: perPartition(asked, (name, { partition: index, timestamp }) => {
        const partition = topics.partition(name, index);
        const end = visibleEnd(partition, isolationLevel);
        if (timestamp === TIMES.latest) return { offset: end, leaderEpoch: LEADER_EPOCH };
        if (timestamp === TIMES.earliest || timestamp === TIMES.earliestLocal)
          return { offset: partition.start, leaderEpoch: LEADER_EPOCH };
        if (timestamp !== TIMES.highest)
          return timestamp < 0 ? {} : seek(partition, end, timestamp, maxBytes);
        const batches = [...partition.batches(partition.start, end)];
        const highest = batches.reduce((time, { maxTimestamp }) => Math.max(time, maxTimestamp), 0);
        return seek(partition, end, highest, maxBytes);
      }),
    })),

    serve(OffsetForLeaderEpoch, ({ topics: asked }) => ({
      topics: perPartition(asked, (name, { partition, leaderEpoch }) => {
        const { end } = topics.partition(name, partition);
        return leaderEpoch === LEADER_EPOCH ? { leaderEpoch, endOffset: end } : {};
      }),
    })),

    serve(DeleteRecords, ({ topics: asked }) => ({
      topics: perPartition(asked, (name, { partition: index, offset }) => {
        const partition = topics.partition(name, index);
        if (!partition.topic.config.text('cleanup.policy').includes('delete')) refuse('POLICY_VIOLATION');
        if (offset < TIMES.latest || offset > partition.end) refuse('OFFSET_OUT_OF_RANGE');
        partition.deleteBefore(offset === TIMES.latest ? partition.end : offset);
        return { lowWatermark: partition.start };
      }),
    })),
  ];
}
