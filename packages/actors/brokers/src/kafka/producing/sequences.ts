import { TOMBSTONE } from '@rehearsal/core';
import type { KafkaEvent } from '../kafka-event';
import type { PartitionBook } from '../log-book';
import { recordsOf, type Batch } from '../wire/batches';

/** A producer has at most five batches in flight for a partition, and repeats no older one. */
const REMEMBERED = 8;
const SEQUENCE_LIMIT = 2 ** 31;

/** A batch of an idempotent producer that the broker has, or is about to get. */
export interface Sent {
  /** As the producer sent it. Its records are read again for a retry, so that they need not be kept. */
  readonly batch: Batch;
  /** What the broker got in its place: null for nothing, and undefined for the batch itself. */
  readonly replacement: Buffer | null | undefined;
  /** How many records the faults have added, or taken if it is negative. */
  readonly growth: number;
  /** Until the broker has answered. */
  underWay?: Promise<unknown> | undefined;
  baseOffset?: number;
}

/** The broker wants a producer's records numbered without gaps, so those after a fault are numbered anew. */
export class Sequence {
  #recent: Sent[] = [];
  /** The growth of the batches that are no longer remembered. */
  #shift = 0;
  #isIdle = false;

  /** @param limit How many bytes a batch may come to when it is decompressed. */
  constructor(private readonly limit: number) {}

  /** The batch of which this is a retry. kafkajs may also use a number again for other records. */
  originalOf({ baseSequence }: Batch, events: readonly KafkaEvent[]): Sent | undefined {
    return this.#recent.findLast(
      ({ batch }) =>
        batch.baseSequence === baseSequence &&
        batch.count === events.length &&
        recordsOf(batch, this.limit).every(({ value }, index) =>
          events[index]?.payload.equals(value ?? TOMBSTONE),
        ),
    );
  }

  /** The number that the broker expects of a batch. */
  shifted(sequence: number): number {
    const earlier = this.#recent.filter((sent) => sent.batch.baseSequence < sequence);
    return (
      (earlier.reduce((sum, { growth }) => sum + growth, sequence + this.#shift) + SEQUENCE_LIMIT) %
      SEQUENCE_LIMIT
    );
  }

  add(sent: Sent): void {
    this.#isIdle = false;
    // Its number is in use again, and the broker has never seen it.
    this.#recent = this.#recent.filter(
      (one) => one.replacement !== null || one.batch.baseSequence !== sent.batch.baseSequence,
    );
    this.#recent.push(sent);
    this.#trim(REMEMBERED);
  }

  /** The broker has not taken it. Its retry may be cut or numbered otherwise. */
  remove(sent: Sent): void {
    this.#recent = this.#recent.filter((one) => one !== sent);
  }

  /** Whether the broker has answered with the offset of an earlier batch of that number. */
  isTakenForRetry({ baseSequence }: Batch, baseOffset: number): boolean {
    return this.#recent.some(
      (sent) => sent.batch.baseSequence === baseSequence && sent.baseOffset === baseOffset,
    );
  }

  /** At a reset. A retry may cross one, but hardly two. Says whether nothing is left to remember. */
  age(): boolean {
    const wasIdle = this.#isIdle;
    this.#isIdle = true;
    if (wasIdle) this.#trim(0);
    return wasIdle && this.#recent.length === 0 && this.#shift === 0;
  }

  #trim(length: number): void {
    while (this.#recent.length > length && !this.#recent[0]?.underWay)
      this.#shift += (this.#recent.shift() as Sent).growth;
  }
}

/** By producer, epoch and partition, whatever the connection. */
export class Sequences {
  readonly #all = new Map<string, Sequence>();

  /** Undefined for a producer that is not idempotent. */
  of(
    { producerId, producerEpoch }: Batch,
    { topic, partition }: PartitionBook,
    limit: number,
  ): Sequence | undefined {
    if (producerId < 0) return undefined;
    const key = `${producerId} ${producerEpoch} ${partition} ${topic}`;
    const sequence = this.#all.get(key) ?? new Sequence(limit);
    this.#all.set(key, sequence);
    return sequence;
  }

  forget(): void {
    for (const [key, sequence] of this.#all) if (sequence.age()) this.#all.delete(key);
  }
}
