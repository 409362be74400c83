import type { Readable } from 'node:stream';

const MOST_UNREAD = 4;

/** A stream's chunks, one at a time. Unlike Node's iterator, it also gives those that came just before a break. */
export class Inflow implements AsyncIterable<Buffer> {
  /** Undefined while more may come. */
  end: 'ended' | 'broke' | undefined;
  readonly #unread: Buffer[] = [];
  #wake: (() => void) | undefined;
  #isWanted = true;

  constructor(private readonly source: Readable) {
    source.on('data', this.#receive).on('error', () => undefined);
    source.once('end', () => this.#close('ended')).once('close', () => this.#close('broke'));
    if (source.readableEnded) this.#close('ended');
    // An HTTP/2 stream calls itself closed while its end still waits to be read.
    else if (source.destroyed) this.#close('broke');
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    while (this.#isWanted) {
      const chunk = this.#unread.shift();
      if (chunk !== undefined) yield chunk;
      else if (this.end !== undefined) return;
      else {
        this.source.resume();
        await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    }
  }

  /** Ends the iteration. What still comes is thrown away, so that the source's end is noticed. */
  discard(): void {
    this.#isWanted = false;
    this.source.resume();
    this.#wake?.();
  }

  readonly #receive = (chunk: Buffer): void => {
    if (this.#isWanted && this.#unread.push(chunk) >= MOST_UNREAD) this.source.pause();
    this.#wake?.();
  };

  #close(end: 'ended' | 'broke'): void {
    if (this.end !== undefined) return;
    this.end = end;
    this.source.off('data', this.#receive);
    for (let chunk; (chunk = this.source.read() as Buffer | null) !== null;) this.#unread.push(chunk);
    this.#wake?.();
  }
}
