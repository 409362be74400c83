import { inspect } from 'node:util';
import { UsageError } from './errors';

/** Refuses anything but a time of zero or more milliseconds. */
export function checkDuration(name: string, value: number): number {
  if (typeof value === 'number' && value >= 0) return value;
  throw new UsageError(`${name} must be a number of milliseconds, 0 or more, not ${inspect(value)}.`);
}

/** Refuses anything but a whole number of at least `least`. */
export function checkCount(name: string, value: number, least = 1): number {
  if (Number.isInteger(value) && value >= least) return value;
  throw new UsageError(`${name} must be a whole number, ${least} or more, not ${inspect(value)}.`);
}

/** Refuses anything but a finite number above zero. */
export function checkPositive(name: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new UsageError(`${name} must be a number above 0, not ${inspect(value)}.`);
}

/** Refuses anything but a number from 0 to 1. */
export function checkShare(name: string, value: number): number {
  if (typeof value === 'number' && value >= 0 && value <= 1) return value;
  throw new UsageError(`${name} must be a number from 0 to 1, such as 0.05 for 5%, not ${inspect(value)}.`);
}

/** Refuses a seed that could not be replayed. */
export function checkSeed(seed: number): number {
  if (Number.isSafeInteger(seed)) return seed;
  throw new UsageError(`seed must be a whole number, not ${inspect(seed)}.`);
}
