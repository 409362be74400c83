import type { Item } from '@rehearsal/core';

/** So much may wait for the reader before the server is made to wait too. */
const MOST_BYTES = 64 * 1024;

/** The frames of a reply that have come, until their reader takes them. */
export class FrameQueue {
  /** Hears when the reader has caught up. */
  onRoom: (() => void) | undefined;
  #items: Item[] = [];
  #size = 0;
  #isOver = false;
  #wake: (() => void) | undefined;

  /** False asks the writer to wait for `onRoom`. */
  push(item: Item, size: number): boolean {
    this.#items.push(item);
    this.#wake?.();
    return (this.#size += size) < MOST_BYTES;
  }

  end(): void {
    this.#isOver = true;
    this.#wake?.();
  }

  /** All that waits, once there is something. Empty at the end. */
  async take(): Promise<Item[]> {
    if (this.#items.length === 0 && !this.#isOver) await new Promise<void>((wake) => (this.#wake = wake));
    const items = this.#items;
    this.#items = [];
    this.#size = 0;
    this.onRoom?.();
    return items;
  }
}
