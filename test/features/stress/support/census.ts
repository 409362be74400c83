import { createHook } from 'node:async_hooks';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { retainedBytes } from './memory';

export type Counts = Record<string, number>;

/** Counts what a process holds. It reads /proc, so it needs Linux. */
export class Census {
  /** Node lists only the timers that keep the process alive; this has the others too. */
  readonly #timers = new Set<number>();

  constructor() {
    createHook({
      init: (id, type) => void (type === 'Timeout' && this.#timers.add(id)),
      destroy: (id) => void this.#timers.delete(id),
    }).enable();
  }

  /** What has grown since `before`, once connections that are closing have had time to. */
  async growthSince(before: Counts): Promise<Counts> {
    for (let tries = 1; ; tries++) {
      const grown = Object.entries(await this.take())
        .map(([name, count]) => [name, count - (before[name] ?? 0)] as const)
        .filter(([, growth]) => growth > 0);
      if (grown.length === 0 || tries === 10) return Object.fromEntries(grown);
    }
  }

  async take(): Promise<Counts> {
    await sleep(200);
    await retainedBytes();
    const threads = readdirSync('/proc/self/task');
    const children = threads.map((id) => readFileSync(`/proc/self/task/${id}/children`, 'utf8'));
    return {
      descriptors: readdirSync('/proc/self/fd').length,
      timers: this.#timers.size,
      listeners: [process, process.stdout, process.stderr]
        .flatMap((emitter: NodeJS.EventEmitter) =>
          emitter.eventNames().map((name) => emitter.listenerCount(name)),
        )
        .reduce((sum, count) => sum + count, 0),
      processes: children.join(' ').match(/\d+/g)?.length ?? 0,
      threads: threads.length,
    };
  }
}
