const PAGE = 256;

/** A map from offsets that come in runs. A `Map` with a million keys is far larger, and slow to fill. */
export class OffsetTable<Value> {
  readonly #pages = new Map<number, (Value | undefined)[]>();

  get(offset: number): Value | undefined {
    return this.#pages.get(Math.floor(offset / PAGE))?.[offset % PAGE];
  }

  set(offset: number, value: Value): void {
    const number = Math.floor(offset / PAGE);
    let page = this.#pages.get(number);
    if (!page) this.#pages.set(number, (page = new Array<Value | undefined>(PAGE)));
    page[offset % PAGE] = value;
  }

  /** Among them are all that have a value, from one offset up to another, in no certain order. */
  *offsetsBetween(from: number, to: number): Iterable<number> {
    if (to - from < this.#pages.size * PAGE) for (let offset = from; offset < to; offset++) yield offset;
    else
      for (const number of this.#pages.keys()) {
        const end = Math.min(to, (number + 1) * PAGE);
        for (let offset = Math.max(from, number * PAGE); offset < end; offset++) yield offset;
      }
  }

  clear(): void {
    this.#pages.clear();
  }
}
