import { addTraceFormat } from '@rehearsal/core';
import { OTLP } from '@rehearsal/otlp';

export { SpanReceiver, type SpanReceiverOptions } from '@rehearsal/telemetry';

addTraceFormat('otlp', () => OTLP);
