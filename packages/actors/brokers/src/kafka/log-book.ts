import type { KafkaEvent } from './kafka-event';

/** What we know of the record at one offset. */
export interface Entry {
  /** As the host was given it, by `pass`, `inject` or `send`. */
  readonly event: KafkaEvent;
  /** Set for a copy that a fault made for one consumer, and that no other may see. */
  readonly onlyFor?: object | undefined;
}

/** The records that the run has put in one partition. */
export class PartitionBook {
  readonly #entries = new Map<number, Entry | 'forgotten'>();
  readonly #appending = new Set<Promise<void>>();

  /** A batch is on its way to the broker. Call the result once its offsets are entered, or it has failed. */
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
    this.#entries.set(offset, entry);
  }

  /** `'forgotten'` for a record from before a reset, and undefined for one that is not the run's. */
  at(offset: number): Entry | 'forgotten' | undefined {
    return this.#entries.get(offset);
  }

  forget(): void {
    for (const offset of this.#entries.keys()) this.#entries.set(offset, 'forgotten');
  }
}

/** Ties each offset to the publish behind it. */
export class LogBook {
  readonly #topics = new Map<string, PartitionBook[]>();

  of(topic: string, partition: number): PartitionBook {
    const books = this.#topics.get(topic) ?? [];
    this.#topics.set(topic, books);
    return (books[partition] ??= new PartitionBook());
  }

  forget(): void {
    for (const books of this.#topics.values()) books.forEach((book) => book.forget());
  }
}
