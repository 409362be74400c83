import { Run } from '@rehearsal/choreography';
import { Injection } from '@rehearsal/faults';
import { formatValue, UsageError } from '@rehearsal/support';
import type { ChooseMessages, Disturbance } from '../catalogue/disturbances';

export function chooserOf(
  observed: unknown,
  refusal = 'To disturb messages, observe a run, an interceptor or a broker, not only a trace.',
): ChooseMessages {
  const target = observed instanceof Run ? observed.edge('*', '*') : (observed as { on?: ChooseMessages });
  if (typeof target?.on === 'function') return target.on.bind(target);
  throw new UsageError(refusal);
}

/** Without its handle, a fault could be neither removed nor seen to fire. */
export function inject(disturbance: Disturbance, observed: unknown): Injection {
  const injection: unknown = disturbance(chooserOf(observed));
  if (injection instanceof Injection) return injection;
  throw new UsageError(
    `disturb must return its fault, as in (on) => on(pattern).drop(), but it gave ${formatValue(injection, 80)}.`,
  );
}
