import type { Socket } from 'node:net';
import { clock } from '@rehearsal/support';

/** Past this, the sender is made to wait, as it would by a full network. */
const MOST_HELD_BYTES = 16 * 2 ** 20;

/** What a test has done to a service's connections. */
export interface Conditions {
  readonly isStalled: boolean;
  /** In ms. */
  readonly delay: number;
}

interface Held {
  readonly time: number;
  readonly size: number;
  readonly send: () => void;
}

/** One direction of a connection. Its bytes and its end pass in order, and none is lost by being held. */
export class Flow {
  readonly #held: Held[] = [];
  #heldBytes = 0;
  #cancelWait: (() => void) | undefined;

  constructor(
    private readonly from: Socket,
    private readonly to: Socket,
    private readonly conditions: () => Conditions,
    onBytes: () => void,
  ) {
    from.on('data', (bytes: Buffer) => {
      onBytes();
      this.after(() => to.write(bytes), bytes.length);
    });
    from.on('end', () => this.after(() => to.end()));
    to.on('drain', () => this.advance());
    to.on('close', () => this.#cancelWait?.());
  }

  get isHolding(): boolean {
    return this.#held.length > 0;
  }

  /** Does something in its turn, after the bytes that have come so far. */
  after(send: () => void, size = 0): void {
    this.#held.push({ time: clock.now(), size, send });
    this.#heldBytes += size;
    this.advance();
  }

  /** Passes on what is due. Call it when the conditions have changed. */
  advance(): void {
    this.#cancelWait?.();
    const { isStalled, delay } = this.conditions();
    for (let next; !isStalled && (next = this.#held[0]); this.#held.shift()) {
      const wait = next.time + delay - clock.now();
      if (wait > 0) {
        if (!this.to.destroyed) this.#cancelWait = clock.after(wait, () => this.advance());
        break;
      }
      this.#heldBytes -= next.size;
      next.send();
    }
    if (this.to.writableNeedDrain || this.#heldBytes > MOST_HELD_BYTES) this.from.pause();
    else this.from.resume();
  }
}
