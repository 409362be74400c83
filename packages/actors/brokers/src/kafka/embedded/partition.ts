import { clock } from '@rehearsal/support';
import { ATTRIBUTES, endOf, readBatches, type Batch } from '../wire/batches';
import { writeMarker } from '../wire/marker';
import { LEADER_EPOCH, refuse } from './service';
import type { TopicConfig } from './topic-config';

interface Topic {
  readonly id: string;
  readonly name: string;
  readonly config: TopicConfig;
  readonly partitions: Partition[];
  grow(count: number): void;
}

/** How many of a producer's batches Kafka knows again when they are sent twice. */
const REMEMBERED_BATCHES = 5;
const SEQUENCES = 2 ** 31;

export interface StoredBatch extends Batch {
  readonly appendedAt: number;
}

interface Producer {
  readonly epoch: number;
  readonly latest: StoredBatch[];
}

interface Aborted {
  readonly producerId: number;
  readonly firstOffset: number;
  readonly markerOffset: number;
}

/** The index of the first item that passes, where all after it pass too. */
function firstIndex<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One log of batches. */
export class Partition {
  start = 0;
  end = 0;
  isDeleted = false;
  /** Each is called whenever a fetch could bring something else. */
  readonly watchers = new Set<() => void>();
  readonly #batches: StoredBatch[] = [];
  readonly #producers = new Map<number, Producer>();
  /** The first offset of each producer's open transaction. */
  readonly #open = new Map<number, number>();
  readonly #aborted: Aborted[] = [];

  constructor(
    readonly topic: Topic,
    readonly index: number,
  ) {}

  /** No transaction is open below this offset. */
  get stableEnd(): number {
    return Math.max(this.start, Math.min(this.end, ...this.#open.values()));
  }

  /** A batch that its producer has sent before gives the one that was stored then. */
  append(batch: Batch): StoredBatch {
    const { producerId, producerEpoch, baseSequence, count } = batch;
    if (producerId < 0) return this.#store(batch);
    const known = this.#producers.get(producerId);
    if (known && producerEpoch < known.epoch) refuse('INVALID_PRODUCER_EPOCH');
    const latest = known?.epoch === producerEpoch ? known.latest : [];
    const twin = latest.find((one) => one.baseSequence === baseSequence && one.count === count);
    if (twin) return twin;
    const last = latest.at(-1);
    const expected = last ? (last.baseSequence + last.count) % SEQUENCES : 0;
    if (known && baseSequence !== expected)
      refuse('OUT_OF_ORDER_SEQUENCE_NUMBER', `The next sequence number is ${expected}, not ${baseSequence}.`);

    if (batch.attributes & ATTRIBUTES.transactional)
      this.#open.set(producerId, this.#open.get(producerId) ?? this.end);
    else if (this.#open.has(producerId)) refuse('INVALID_TXN_STATE');
    const stored = this.#store(batch);
    this.#producers.set(producerId, {
      epoch: producerEpoch,
      latest: [...latest, stored].slice(-REMEMBERED_BATCHES),
    });
    return stored;
  }

  /** Appends the marker that ends a transaction. */
  conclude(producerId: number, producerEpoch: number, isCommitted: boolean): void {
    const firstOffset = this.#open.get(producerId);
    this.#open.delete(producerId);
    if (firstOffset !== undefined && !isCommitted)
      this.#aborted.push({ producerId, firstOffset, markerOffset: this.end });
    if (this.#producers.get(producerId)?.epoch !== producerEpoch)
      this.#producers.set(producerId, { epoch: producerEpoch, latest: [] });

    const now = Math.floor(clock.now());
    const head = { baseOffset: 0, leaderEpoch: LEADER_EPOCH, baseTimestamp: now, maxTimestamp: now };
    const marker = writeMarker({ ...head, producerId, producerEpoch }, isCommitted);
    this.#store(readBatches(marker)[0] as Batch);
  }

  /** Those that have an offset from `from` on, and begin below `to`. */
  *batches(from: number, to: number): Generator<StoredBatch, void> {
    for (let index = this.#indexOf(from); (this.#batches[index]?.baseOffset ?? to) < to; index++)
      yield this.#batches[index] as StoredBatch;
  }

  abortedWithin(from: number, to: number): Aborted[] {
    return this.#aborted
      .slice(firstIndex(this.#aborted, ({ markerOffset }) => markerOffset >= from))
      .filter(({ firstOffset }) => firstOffset < to);
  }

  deleteBefore(offset: number): void {
    this.start = Math.max(this.start, offset);
    this.#batches.splice(0, this.#indexOf(this.start));
    this.#wake();
  }

  delete(): void {
    this.isDeleted = true;
    this.deleteBefore(this.end);
  }

  #indexOf(offset: number): number {
    return firstIndex(this.#batches, (batch) => endOf(batch) > offset);
  }

  #store(batch: Batch): StoredBatch {
    // The checksum covers neither the offset nor the epoch.
    const bytes = Buffer.from(batch.bytes);
    bytes.writeBigInt64BE(BigInt(this.end));
    bytes.writeInt32BE(LEADER_EPOCH, 12);
    const stored = { ...batch, bytes, baseOffset: this.end, appendedAt: clock.now() };
    this.#batches.push(stored);
    this.end = endOf(stored);
    this.#wake();
    return stored;
  }

  #wake(): void {
    for (const watcher of this.watchers) watcher();
  }
}
