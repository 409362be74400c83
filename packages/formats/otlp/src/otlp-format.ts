import type { TraceFormat } from '@rehearsal/core';
import { openCastSettings } from './assembling/cast-settings';
import { recordSpans } from './assembling/record-spans';
import { notationOf, readOtlpFile, unreadFormOf } from './reading/read-otlp-file';
import { writeOtlpFile } from './writing/write-otlp-file';

/** OpenTelemetry spans, as JSON, JSON Lines or protobuf. */
export const OTLP: TraceFormat = {
  detects: (head) => (notationOf(head) ?? unreadFormOf(head)) !== undefined,
  async read({ file, head }, recording, options) {
    const settings = await openCastSettings(options);
    const { spans, truncated } = await readOtlpFile(file, head);
    const { heard, gaps } = recordSpans(spans, recording, settings);
    return {
      truncated,
      spans: { heard, gaps: spans.length > 0 ? gaps : [{ reason: 'Its file has no spans.' }] },
    };
  },
  write: writeOtlpFile,
};
