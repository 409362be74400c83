import { Injection } from '@rehearsal/faults';
import { formatValue, UsageError } from '@rehearsal/support';
import type { Disturbance } from '../catalogue/disturbances';
import { chooserOf } from './fault-target';

/** Without its handle, a fault could be neither removed nor seen to fire. */
export function inject(disturbance: Disturbance, observed: unknown): Injection {
  const injection: unknown = disturbance(chooserOf(observed));
  if (injection instanceof Injection) return injection;
  throw new UsageError(
    `disturb must return its fault, as in (on) => on(pattern).drop(), but it gave ${formatValue(injection, 80)}.`,
  );
}
