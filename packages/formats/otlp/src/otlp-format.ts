import type { TraceFormat } from '@rehearsal/core';
import { checkCastOptions } from './assembling/cast';
import { recordSpans } from './assembling/record-spans';
import { notationOf, readOtlpFile } from './reading/read-otlp-file';
import { writeOtlpFile } from './writing/write-otlp-file';

/** OpenTelemetry spans, as JSON, JSON Lines or protobuf. */
export const OTLP: TraceFormat = {
  detects: (head) => notationOf(head) !== undefined,
  async read({ file, head }, recording, options) {
    checkCastOptions(options);
    const { spans, truncated } = await readOtlpFile(file, head);
    return { truncated, spans: recordSpans(spans, recording, options) };
  },
  write: writeOtlpFile,
};
