import type { TraceFormat } from '@rehearsal/core';
import { openCastSettings } from './assembling/cast-settings';
import { recordSpans } from './assembling/record-spans';
import { notationOf, readOtlpFile } from './reading/read-otlp-file';
import { writeOtlpFile } from './writing/write-otlp-file';

/** OpenTelemetry spans, as JSON, JSON Lines or protobuf. */
export const OTLP: TraceFormat = {
  detects: (head) => notationOf(head) !== undefined,
  async read({ file, head }, recording, options) {
    const settings = await openCastSettings(options);
    const { spans, truncated } = await readOtlpFile(file, head);
    return { truncated, spans: recordSpans(spans, recording, settings) };
  },
  write: writeOtlpFile,
};
