import { messageOf, plural, UsageError } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import { recordOf, type KafkaEvent } from '../kafka-event';
import type { Bound, PartitionBook } from '../log-book';
import { isRefusal } from '../own/failures';
import { Produce } from '../wire/apis/records';
import { NO_PRODUCER, writeBatch } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { partitionFor } from './partitioner';
import { place } from './place';

/** Half of what a broker takes by default. */
const ROUND_BYTES = 512 * 1024;
const RECORD_OVERHEAD = 100;

/** These may be the fault of one record, or of there being several. */
const OF_THE_BATCH = [
  ERRORS.MESSAGE_TOO_LARGE,
  ERRORS.INVALID_RECORD,
  ERRORS.CORRUPT_MESSAGE,
  ERRORS.INVALID_TIMESTAMP,
];

interface Parcel {
  readonly entry: Bound;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
  book?: PartitionBook;
  offset?: number;
  error?: unknown;
}

function batchOf(events: readonly KafkaEvent[]): Buffer {
  const baseTimestamp = (events[0] as KafkaEvent).timestamp;
  const head = {
    ...{ baseOffset: 0, leaderEpoch: -1, attributes: 0, lastOffsetDelta: events.length - 1, baseTimestamp },
    maxTimestamp: events.reduce((latest, { timestamp }) => Math.max(latest, timestamp), baseTimestamp),
    ...NO_PRODUCER,
  };
  return writeBatch(
    head,
    events.map((event, index) => recordOf(event, index, baseTimestamp)),
  );
}

/** Appends on our own connection, in rounds: what comes during one goes in the next, and the order is kept. */
export class OwnProducer {
  #waiting: Parcel[] = [];
  #isAtWork = false;

  /** @param vetTopic What must be found out before the run first writes to a topic, if anything. */
  constructor(
    private readonly context: KafkaContext,
    private readonly vetTopic: (topic: string) => Promise<unknown> | undefined,
  ) {}

  /** Gives the event its partition. */
  async address(event: KafkaEvent): Promise<number> {
    const { cluster } = this.context;
    const { topic, key, partition = -1 } = event;
    await this.vetTopic(topic);
    let count = await cluster.partitionsOf(topic);
    if (partition >= count) {
      cluster.forgetTopic(topic);
      count = await cluster.partitionsOf(topic);
    }
    if (partition < count) return (event.partition ??= partitionFor(key, count));
    throw new UsageError(
      `The topic "${topic}" has ${plural(count, 'partition')}, so it has no partition ${partition}.`,
    );
  }

  send(entry: Bound): Promise<void> {
    entry.recorded.depart();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ entry, resolve, reject });
      if (!this.#isAtWork) void this.#work();
    });
  }

  async #work(): Promise<void> {
    this.#isAtWork = true;
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const round = this.#nextRound();
      const batches = await this.#sort(round);
      // A record that a fault has held goes behind the one that has overtaken it.
      await Promise.all([...batches.keys()].flatMap((book) => book.caughtUp() ?? []));
      const appends = [...batches.keys()].map((book) => book.beginAppend());
      await Promise.all([...batches].map(([book, parcels]) => this.#append(book, parcels)));
      for (const parcel of round) this.#conclude(parcel);
      for (const end of appends) end();
    }
    this.#isAtWork = false;
  }

  #nextRound(): Parcel[] {
    let size = 0;
    const beyond = this.#waiting.findIndex(
      ({ entry: { event } }) => (size += event.payload.length + RECORD_OVERHEAD) > ROUND_BYTES,
    );
    return this.#waiting.splice(0, beyond < 0 ? Infinity : Math.max(1, beyond));
  }

  async #sort(round: readonly Parcel[]): Promise<Map<PartitionBook, Parcel[]>> {
    const batches = new Map<PartitionBook, Parcel[]>();
    for (const parcel of round) {
      const { event } = parcel.entry;
      try {
        const book = this.context.log.of(event.topic, event.partition ?? (await this.address(event)));
        if (!batches.get((parcel.book = book))?.push(parcel)) batches.set(book, [parcel]);
      } catch (error) {
        parcel.error = error;
      }
    }
    return batches;
  }

  async #append(book: PartitionBook, parcels: readonly Parcel[]): Promise<void> {
    const { cluster, settings } = this.context;
    try {
      const partitions = [
        { partition: book.partition, records: batchOf(parcels.map(({ entry }) => entry.event)) },
      ];
      const request = { acks: -1, timeoutMs: settings.timeout, topics: [{ name: book.topic, partitions }] };
      const { topics } = await cluster.askLeader(
        book,
        Produce,
        request,
        (one) => one.topics[0]?.partitions[0]?.errorCode,
      );
      const baseOffset = topics[0]?.partitions[0]?.baseOffset;
      if (baseOffset === undefined) throw new Error('its answer has no offset');
      parcels.forEach((parcel, index) => (parcel.offset = baseOffset + index));
    } catch (error) {
      if (parcels.length === 1 || !isRefusal(error, ...OF_THE_BATCH)) {
        for (const parcel of parcels) parcel.error = error;
        return;
      }
      const half = parcels.length >> 1;
      for (const part of [parcels.slice(0, half), parcels.slice(half)]) await this.#append(book, part);
    }
  }

  #conclude({ entry, book, offset, error, resolve, reject }: Parcel): void {
    if (book && offset !== undefined) {
      place(this.context, book, offset, entry);
      resolve();
    } else {
      if (!entry.onlyFor) entry.recorded.fail(messageOf(error));
      reject(error);
    }
    entry.recorded.arrive();
  }
}
