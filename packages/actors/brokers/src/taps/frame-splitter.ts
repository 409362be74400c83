/** The length of the frame that `bytes` begin with; undefined if too few have come to tell. */
export type FrameSize = (bytes: Buffer) => number | undefined;

/** Cuts a stream into frames, copying each byte of a large one only once. */
export class FrameSplitter {
  #chunks: Buffer[] = [];
  #length = 0;
  #needed = 1;

  constructor(
    private readonly sizeOf: FrameSize,
    private readonly onFrame: (frame: Buffer) => void,
  ) {}

  push(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < this.#needed) return;

    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    let size = this.sizeOf(rest);
    while (size !== undefined && size <= rest.length) {
      this.onFrame(rest.subarray(0, size));
      rest = rest.subarray(size);
      size = rest.length === 0 ? undefined : this.sizeOf(rest);
    }
    this.#chunks = rest.length === 0 ? [] : [rest];
    this.#length = rest.length;
    this.#needed = size ?? rest.length + 1;
  }
}
