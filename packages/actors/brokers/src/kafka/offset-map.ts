const PAGE = 256;

interface Page<Value> {
  readonly values: (Value | undefined)[];
  size: number;
}

/** Values by offset. Offsets come in runs, so pages of them are several times quicker than a `Map` of a million. */
export class OffsetMap<Value> {
  size = 0;
  readonly #pages = new Map<number, Page<Value>>();

  get(offset: number): Value | undefined {
    return this.#pages.get(Math.floor(offset / PAGE))?.values[offset % PAGE];
  }

  set(offset: number, value: Value): void {
    const number = Math.floor(offset / PAGE);
    let page = this.#pages.get(number);
    if (!page) this.#pages.set(number, (page = { values: new Array<Value | undefined>(PAGE), size: 0 }));
    const added = Number(page.values[offset % PAGE] === undefined);
    page.values[offset % PAGE] = value;
    page.size += added;
    this.size += added;
  }

  /** Gives what was there. */
  delete(offset: number): Value | undefined {
    const number = Math.floor(offset / PAGE);
    const page = this.#pages.get(number);
    const value = page?.values[offset % PAGE];
    if (page === undefined || value === undefined) return undefined;
    page.values[offset % PAGE] = undefined;
    this.size--;
    if (--page.size === 0) this.#pages.delete(number);
    return value;
  }

  clear(): void {
    this.#pages.clear();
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
}
