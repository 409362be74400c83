import type { Broker } from '@rehearsal/brokers';
import type { Run } from '@rehearsal/choreography';
import type { Interceptor } from '@rehearsal/interceptor';

/** What messages pass through. */
export type FaultTarget = Run | Interceptor | Broker;
