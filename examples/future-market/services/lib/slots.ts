import { setTimeout as sleep } from 'node:timers/promises';

/** Stands in for a node's processors: a request takes one of a few slots for a fixed time, or queues for one. */
export class Slots {
  readonly #queue: (() => void)[] = [];

  constructor(
    private free: number,
    private readonly workTime: number,
  ) {}

  async work(): Promise<void> {
    if (this.workTime === 0) return;
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.#queue.push(resolve));
    await sleep(this.workTime);
    const next = this.#queue.shift();
    if (next) next();
    else this.free++;
  }
}
