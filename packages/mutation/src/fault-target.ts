import type { Broker } from '@rehearsal/brokers';
import { Run } from '@rehearsal/choreography';
import type { Interceptor } from '@rehearsal/interceptor';

/** What messages pass through. */
export type FaultTarget = Run | Interceptor | Broker;

/** The role in whose name the test sends, if a choreography names one. */
export function testerOf(source: unknown): string | undefined {
  return source instanceof Run ? source.stage.definition.options.tester : undefined;
}
