const PAGE = 256;

interface Page<Value> {
  readonly number: number;
  readonly values: (Value | undefined)[];
  size: number;
}

/** Values by offset. Offsets come in runs, so pages of them are several times quicker than a `Map` of a million. */
export class OffsetMap<Value> {
  size = 0;
  readonly #pages = new Map<number, Page<Value>>();
  #latest: Page<Value> | undefined;

  get(offset: number): Value | undefined {
    return this.#page(Math.floor(offset / PAGE))?.values[offset % PAGE];
  }

  set(offset: number, value: Value): void {
    const number = Math.floor(offset / PAGE);
    let page = this.#page(number);
    if (!page)
      this.#pages.set(number, (page = { number, values: new Array<Value | undefined>(PAGE), size: 0 }));
    const added = Number(page.values[offset % PAGE] === undefined);
    page.values[offset % PAGE] = value;
    page.size += added;
    this.size += added;
  }

  /** Gives what was there. */
  delete(offset: number): Value | undefined {
    const number = Math.floor(offset / PAGE);
    const page = this.#page(number);
    const value = page?.values[offset % PAGE];
    if (page === undefined || value === undefined) return undefined;
    page.values[offset % PAGE] = undefined;
    this.size--;
    if (--page.size > 0) return value;
    this.#pages.delete(number);
    this.#latest = undefined;
    return value;
  }

  clear(): void {
    this.#pages.clear();
    this.#latest = undefined;
    this.size = 0;
  }

  /** From one offset up to another. */
  forEachBetween(from: number, to: number, visit: (value: Value, offset: number) => void): void {
    const [first, last] = [Math.floor(from / PAGE), Math.floor(to / PAGE)];
    const isShort = last - first < this.#pages.size;
    const numbers = isShort
      ? Array.from({ length: last - first + 1 }, (_, index) => first + index)
      : this.#pages.keys();
    for (const number of numbers) {
      const values = this.#pages.get(number)?.values ?? [];
      const end = Math.min(to, number * PAGE + values.length);
      for (let offset = Math.max(from, number * PAGE); offset < end; offset++) {
        const value = values[offset % PAGE];
        if (value !== undefined) visit(value, offset);
      }
    }
  }

  #page(number: number): Page<Value> | undefined {
    return this.#latest?.number === number ? this.#latest : (this.#latest = this.#pages.get(number));
  }
}
