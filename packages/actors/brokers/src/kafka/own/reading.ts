import { Fetch, ListOffsets } from '../wire/apis/records';
import { endOf, readBatches, type Batch } from '../wire/batches';
import type { Cluster, Place } from './cluster';

export const EDGES = { start: -2, end: -1 } as const;
const FETCH_BYTES = 2 ** 20;

/** @param timestamp Or one of `EDGES`. */
export async function offsetAt(cluster: Cluster, place: Place, timestamp: number): Promise<number> {
  const request = {
    topics: [{ name: place.topic, partitions: [{ partition: place.partition, timestamp }] }],
  };
  const { topics } = await cluster.askLeader(
    place,
    ListOffsets,
    request,
    (answer) => answer.topics[0]?.partitions[0]?.errorCode,
  );
  return topics[0]?.partitions[0]?.offset ?? -1;
}

/** Those from an offset up to the partition's end. */
export async function* batchesAt(cluster: Cluster, place: Place, from: number): AsyncGenerator<Batch> {
  for (let fetchOffset = from, end = Infinity; fetchOffset < end;) {
    const partitions = [{ partition: place.partition, fetchOffset, maxBytes: FETCH_BYTES }];
    const { topics } = await cluster.askLeader(
      place,
      Fetch,
      { topics: [{ name: place.topic, partitions }] },
      (answer) => answer.errorCode || answer.topics[0]?.partitions[0]?.errorCode,
    );
    const { records, highWatermark = 0 } = topics[0]?.partitions[0] ?? {};
    const batches = records ? readBatches(records) : [];
    yield* batches;
    const last = batches.at(-1);
    if (!last) return;
    [fetchOffset, end] = [endOf(last), Math.min(end, highWatermark)];
  }
}
