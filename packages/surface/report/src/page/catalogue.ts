import type { Entry } from '../report-data';
import { toAddress, type Place } from './address';

/** A report's entries. Each is known by its file and title, which another run does not change. */
export class Catalogue {
  /** Failures first. */
  readonly entries: readonly Entry[];
  readonly #places = new Map<Entry, Place>();

  constructor(entries: readonly Entry[]) {
    const hasFailed = ({ status }: Entry): boolean => status === 'failed';
    this.entries = [...entries.filter(hasFailed), ...entries.filter((entry) => !hasFailed(entry))];
    // Namesakes are counted in the order of their file, which a verdict does not change either.
    const counts = new Map<string, number>();
    for (const entry of entries) {
      const name = { test: entry.title, file: entry.group };
      const nth = (counts.get(toAddress(name)) ?? 0) + 1;
      counts.set(toAddress(name), nth);
      this.#places.set(entry, { ...name, nth: nth > 1 ? String(nth) : undefined });
    }
  }

  placeOf(entry: Entry): Place {
    return this.#places.get(entry) ?? {};
  }

  addressOf(entry: Entry): string {
    return toAddress(this.placeOf(entry));
  }

  /** The first entry if the place names none. */
  find({ test, file, nth }: Place): Entry | undefined {
    if (test === undefined && file === undefined) return this.entries[0];
    const wanted = toAddress({ test, file, nth });
    return this.entries.find((entry) => this.addressOf(entry) === wanted);
  }
}
