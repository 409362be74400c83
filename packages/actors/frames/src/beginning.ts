/** The first bytes of something that comes in chunks and may be of any size. */
export class Beginning {
  readonly #chunks: Buffer[] = [];
  #size = 0;

  constructor(private readonly limit: number) {}

  get isWhole(): boolean {
    return this.#size <= this.limit;
  }

  /** A copy, which keeps no larger buffer alive. */
  get bytes(): Buffer {
    return Buffer.concat(this.#chunks, Math.min(this.#size, this.limit));
  }

  add(chunk: Buffer): void {
    if (this.#size < this.limit && chunk.length > 0) this.#chunks.push(chunk);
    this.#size += chunk.length;
  }
}
