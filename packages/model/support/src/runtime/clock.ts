import { performance } from 'node:perf_hooks';
import timers from 'node:timers';

// jest's fake timers replace the globals and leave these modules alone. Other runners patch the module
// later, so the functions are taken now.
const { setTimeout, clearTimeout, setImmediate } = timers;
const elapsed = performance.now.bind(performance);
const origin = performance.timeOrigin;

const LONGEST_TIMER = 2 ** 31 - 1;

/** Real time, whatever the test has done to the global timers. */
export const clock = {
  /** Milliseconds since 1970, with a fraction; never runs backwards. */
  now(): number {
    return origin + elapsed();
  },

  /** Runs `action` after `delay` ms, and returns a function that cancels it. */
  after(delay: number, action: () => void, options?: { keepAlive: boolean }): () => void {
    const timer = setTimeout(action, Math.min(delay, LONGEST_TIMER));
    if (options?.keepAlive === false) timer.unref();
    return () => clearTimeout(timer);
  },

  sleep(delay: number): Promise<void> {
    return new Promise((resolve) => clock.after(delay, resolve));
  },

  atNextTurn(action: () => unknown): void {
    setImmediate(action);
  },

  /** Lets pending I/O run. */
  nextTurn(): Promise<void> {
    return new Promise((resolve) => setImmediate(resolve));
  },
};
