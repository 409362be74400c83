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
