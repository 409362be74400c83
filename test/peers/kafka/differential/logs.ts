import type { Outgoing, Place } from '../clients/clients';

export interface Entry extends Place {
  readonly from: string;
  readonly record: Outgoing;
  isAborted: boolean;
  /** The groups that have got it. */
  readonly groups: Set<string>;
}

export const nameOf = ({ topic, partition }: Omit<Place, 'offset'>): string => `${topic}-${partition}`;

/** Knows enough of Kafka to say what to wait for, so that no program sleeps. The judge is real Kafka, not this. */
export class Logs {
  readonly entries: Entry[] = [];
  /** What the broker did not take. */
  readonly refused: Pick<Entry, 'from' | 'topic'>[] = [];
  /** For each topic, the next offset of each partition. */
  readonly ends = new Map<string, number[]>();
  readonly #commits = new Map<string, Map<string, number>>();

  resize(topic: string, partitions: number): void {
    const ends = Array.from({ length: partitions }, (_, at) => this.ends.get(topic)?.[at] ?? 0);
    if (partitions === 0) this.ends.delete(topic);
    else this.ends.set(topic, ends);
  }

  append(from: string, topic: string, partition: number, record: Outgoing): Entry {
    const offset = this.ends.get(topic)![partition]++;
    this.entries.push({ from, topic, partition, offset, record, isAborted: false, groups: new Set() });
    return this.entries.at(-1)!;
  }

  /** A transaction's marker takes an offset in each partition that it wrote to. */
  endTransaction(entries: readonly Entry[], isAborted: boolean): void {
    for (const entry of entries) entry.isAborted = isAborted;
    for (const { topic, partition } of new Map(entries.map((entry) => [nameOf(entry), entry])).values()) {
      this.ends.get(topic)![partition]++;
    }
  }

  commitsOf(group: string): Map<string, number> {
    if (!this.#commits.has(group)) this.#commits.set(group, new Map());
    return this.#commits.get(group)!;
  }

  commit(group: string, offsets: readonly Place[]): void {
    for (const place of offsets) this.commitsOf(group).set(nameOf(place), place.offset);
  }

  /** What a consumer is yet to get. Its positions move past that. */
  advance(positions: Map<string, number>, topics: readonly string[], seesAborted: boolean): Entry[] {
    const due = this.entries.filter(
      (entry) =>
        topics.includes(entry.topic) &&
        entry.offset >= (positions.get(nameOf(entry)) ?? 0) &&
        (seesAborted || !entry.isAborted),
    );
    for (const entry of due) positions.set(nameOf(entry), entry.offset + 1);
    return due;
  }
}
