import type { Broker } from '@rehearsal/brokers';
import { Run } from '@rehearsal/choreography';
import type { Interceptor } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import type { ChooseMessages } from '../catalogue/disturbances';

/** What messages pass through. */
export type FaultTarget = Run | Interceptor | Broker;

/** The `on` of whatever is observed. */
export function chooserOf(
  observed: unknown,
  refusal = 'To disturb messages, observe a run, an interceptor or a broker, not only a trace.',
): ChooseMessages {
  const target = observed instanceof Run ? observed.edge('*', '*') : (observed as { on?: ChooseMessages });
  if (typeof target?.on === 'function') return target.on.bind(target);
  throw new UsageError(refusal);
}
