import type { Item } from '@rehearsal/core';

/** A caller is held up once this much waits to be read. */
const MOST_FRAMES = 1024;
const MOST_BYTES = 1024 * 1024;

export interface ReceivedFrame {
  /** Uncompressed. */
  readonly payload: Buffer;
  readonly body: Item;
}

interface Tap {
  pause(): void;
  resume(): void;
}

/** A caller's frames, until a stub's function reads their bodies. A later function may read on. */
export class Inbox implements AsyncIterable<Item> {
  hasEnded = false;
  /** Resolves when no more will come. */
  readonly ended: Promise<void>;
  #frames: ReceivedFrame[] = [];
  #bytes = 0;
  #isReleased = false;
  #readers = 0;
  #waiting: (() => void)[] = [];
  #noteEnded!: () => void;

  constructor(private readonly tap: Tap) {
    this.ended = new Promise((resolve) => (this.#noteEnded = resolve));
  }

  add(frame: ReceivedFrame): void {
    if (this.#isReleased && this.#readers === 0) return;
    this.#frames.push(frame);
    this.#bytes += frame.payload.length;
    if (this.#isFull) this.tap.pause();
    this.#wake();
  }

  end(): void {
    this.hasEnded = true;
    this.tap.resume();
    this.#noteEnded();
    this.#wake();
  }

  /** No function is going to begin reading, so the caller must be held up only by one that has. */
  release(): void {
    this.#isReleased = true;
    if (this.#readers === 0) this.clear();
  }

  clear(): void {
    this.#frames = [];
    this.#bytes = 0;
    this.tap.resume();
  }

  /** Undefined after the last. */
  async next(): Promise<ReceivedFrame | undefined> {
    while (this.#frames.length === 0 && !this.hasEnded)
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const frame = this.#frames.shift();
    this.#bytes -= frame?.payload.length ?? 0;
    if (!this.#isFull) this.tap.resume();
    return frame;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    this.#readers++;
    try {
      for (let frame; (frame = await this.next());) yield frame.body;
    } finally {
      if (--this.#readers === 0 && this.#isReleased) this.clear();
    }
  }

  get #isFull(): boolean {
    return this.#frames.length >= MOST_FRAMES || this.#bytes >= MOST_BYTES;
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
