import { addTraceFormat, Trace } from '@rehearsal/core';
import { OTLP } from '@rehearsal/otlp';

addTraceFormat('otlp', () => OTLP);

/** Reads a trace file of ours, or spans. */
export function loadTrace(file: string): Promise<Trace> {
  return Trace.load(file);
}
