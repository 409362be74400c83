import { GrpcError } from '@rehearsal/contracts';
import type { Item } from '@rehearsal/core';
import type { GrpcCode } from '@rehearsal/http';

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
  #breach: (() => Error) | undefined;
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

  /** The call is over early. Unless a function has had all that the caller meant to send, its loop throws. */
  breakOff(code: GrpcCode, note: string): void {
    if (this.hasEnded && this.#frames.length === 0) return;
    this.#breach ??= () => new GrpcError(code, `The caller's stream is incomplete: ${note}.`);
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
      if (this.#breach) throw this.#breach();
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
