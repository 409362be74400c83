import type { Transform } from 'node:stream';

/** Runs one of zlib's streams a step at a time, so that little input can never fill memory with its output. */
export class Inflater {
  #wake: (() => void) | undefined;

  constructor(private readonly zlib: Transform) {
    const wake = (): void => this.#wake?.();
    zlib.on('readable', wake).on('error', wake).on('close', wake);
  }

  /** All that can be made of the input so far. Throws if that is not valid. */
  async *feed(chunk: Buffer): AsyncGenerator<Buffer> {
    const { zlib } = this;
    const input = { isTaken: false };
    zlib.write(chunk, () => {
      input.isTaken = true;
      this.#wake?.();
    });
    for (;;) {
      const output = zlib.read() as Buffer | null;
      if (output !== null) yield output;
      else if (zlib.errored) throw zlib.errored;
      else if (input.isTaken || zlib.destroyed) return;
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }

  close(): void {
    this.zlib.destroy();
  }
}
