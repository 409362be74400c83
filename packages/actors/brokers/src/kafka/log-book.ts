import type { RecordedEvent } from '../recording/recorded-event';
import type { KafkaEvent, TransactionFate } from './kafka-event';
import { OffsetMap } from './offset-map';

/** What we know of the record at one offset. What it says is not kept, since a fetch brings that. */
export interface Entry {
  readonly recorded: RecordedEvent;
  /** Set for a copy that a fault made for one consumer, and that no other may see. */
  readonly onlyFor?: object | undefined;
  readonly transaction?: TransactionOfEntry | undefined;
}

/** A record on its way into the log. */
export interface Bound extends Entry {
  /** As it will be there, after the faults at its producer. */
  readonly event: KafkaEvent;
}

/** What a record in the log knows of its transaction. */
export interface TransactionOfEntry {
  readonly state: TransactionFate['state'];
  add(placed: Placed): void;
}

export interface Placed {
  readonly book: PartitionBook;
  readonly offset: number;
  readonly entry: Bound;
}

/** It is told while the records are still in flight, so it can keep them so. */
export interface LogListener {
  /** Of every record that the run has put there, also of one that a reset has overtaken. */
  appended?(book: PartitionBook, offset: number): void;
  entered?(book: PartitionBook, offset: number, entry: Entry): void;
  /** The transaction of these has ended. */
  ended?(placed: readonly Placed[]): void;
  cleared?(book: PartitionBook): void;
}

interface Range {
  readonly first: number;
  last: number;
}

function entryOf(kept: Entry | RecordedEvent): Entry {
  return 'recorded' in kept ? kept : { recorded: kept };
}

/** The records that the run has put in one partition. */
export class PartitionBook {
  /** Most entries have nothing but their event, which then stands for them. */
  readonly #entries = new OffsetMap<Entry | RecordedEvent>();
  /** Every offset that was ever entered, in order. Those without an entry are from before a reset. */
  #ranges: Range[] = [];
  readonly #appending = new Set<Promise<void>>();

  constructor(
    readonly topic: string,
    readonly partition: number,
    private readonly listeners: readonly LogListener[],
  ) {}

  /** A batch, or a transaction's end, is on its way. Call the result once the broker's answer has been entered. */
  beginAppend(): () => void {
    let end = (): void => {};
    const appending = new Promise<void>((resolve) => (end = resolve));
    this.#appending.add(appending);
    return () => {
      this.#appending.delete(appending);
      end();
    };
  }

  /** A fetch may bring a record before its producer is told the offset. This resolves when none can be ahead. */
  caughtUp(): Promise<unknown> | undefined {
    return this.#appending.size > 0 ? Promise.all(this.#appending) : undefined;
  }

  enter(offset: number, entry: Entry): void {
    const index = this.#lastRangeFrom(offset);
    const range = this.#ranges[index];
    if (range && offset <= range.last + 1) range.last = Math.max(range.last, offset);
    else this.#ranges.splice(index + 1, 0, { first: offset, last: offset });
    const { recorded, onlyFor, transaction } = entry;
    if (recorded.period.isOver) return;
    this.#entries.set(offset, onlyFor || transaction ? { recorded, onlyFor, transaction } : recorded);
    for (const listener of this.listeners) listener.entered?.(this, offset, entry);
  }

  /** `'forgotten'` for a record from before a reset, and undefined for one that is not the run's. */
  at(offset: number): Entry | 'forgotten' | undefined {
    const kept = this.#entries.get(offset);
    const entry = kept && entryOf(kept);
    if (entry) return entry.recorded.period.isOver ? 'forgotten' : entry;
    return offset <= (this.#ranges[this.#lastRangeFrom(offset)]?.last ?? -1) ? 'forgotten' : undefined;
  }

  /** The entries from one offset up to another. */
  forEachBetween(from: number, to: number, visit: (entry: Entry, offset: number) => void): void {
    this.#entries.forEachBetween(from, to, (kept, offset) => {
      const entry = entryOf(kept);
      if (!entry.recorded.period.isOver) visit(entry, offset);
    });
  }

  /** @param keepsGaps Whether what lies between the run's records may be somebody else's, and no mere marker. */
  forget(keepsGaps: boolean): void {
    this.#entries.clear();
    const joined: Range[] = [];
    for (const range of this.#ranges) {
      const before = joined.at(-1);
      if (before && (!keepsGaps || range.first === before.last + 1)) before.last = range.last;
      else joined.push(range);
    }
    this.#ranges = joined;
  }

  /** The topic was deleted. One of the same name will count from 0 again. */
  clear(): void {
    this.#entries.clear();
    this.#ranges = [];
    for (const listener of this.listeners) listener.cleared?.(this);
  }

  /** The index of the last range that begins at or before the offset, or -1. */
  #lastRangeFrom(offset: number): number {
    let [low, high] = [-1, this.#ranges.length - 1];
    if (offset >= (this.#ranges[high]?.first ?? 0)) return high;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#ranges[middle] as Range).first <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** Ties each offset to the publish behind it. */
export class LogBook {
  readonly #topics = new Map<string, Map<number, PartitionBook>>();
  readonly #listeners: LogListener[] = [];

  constructor(private readonly hasOutsiders: boolean) {}

  of(topic: string, partition: number): PartitionBook {
    let books = this.#topics.get(topic);
    if (!books) this.#topics.set(topic, (books = new Map<number, PartitionBook>()));
    let book = books.get(partition);
    if (!book) books.set(partition, (book = new PartitionBook(topic, partition, this.#listeners)));
    return book;
  }

  listen(listener: LogListener): void {
    this.#listeners.push(listener);
  }

  appended(book: PartitionBook, offset: number): void {
    for (const listener of this.#listeners) listener.appended?.(book, offset);
  }

  ended(placed: readonly Placed[]): void {
    for (const listener of this.#listeners) listener.ended?.(placed);
  }

  deleted(topic: string): void {
    for (const book of this.#topics.get(topic)?.values() ?? []) book.clear();
  }

  forget(): void {
    for (const books of this.#topics.values())
      for (const book of books.values()) book.forget(this.hasOutsiders);
  }
}
