import type { Message, TraceFacts } from '@rehearsal/core';
import { jsonLines, replaceFile } from '@rehearsal/support';
import { NO_ROLE, OURS, SPAN_KINDS } from '../span';
import { SpanWriter, type OutgoingSpan } from './to-spans';

/** Keeps a line within what a collector takes as one request. */
const SPANS_IN_A_LINE = 2000;

const CUT_OFF = 'It was exported from a trace file that was cut off.';

function toAttributes(attributes: OutgoingSpan['attributes']): object[] {
  return Object.entries(attributes).flatMap(([key, value]) => {
    if (value === undefined) return [];
    return { key, value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value } };
  });
}

function toJson(span: OutgoingSpan, gap: string | undefined): object {
  const { traceId, id, parentId, name, kind, start, end, error, attributes } = span;
  return {
    traceId,
    spanId: id,
    parentSpanId: parentId,
    name,
    kind: SPAN_KINDS.indexOf(kind),
    startTimeUnixNano: `${start}000`,
    endTimeUnixNano: `${end}000`,
    attributes: toAttributes({ ...attributes, [OURS.gap]: gap }),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}

function toRequest(spans: readonly OutgoingSpan[], gap: string | undefined): object {
  const resources = new Map<string, { resource: object; scopeSpans: [{ scope: object; spans: object[] }] }>();
  for (const span of spans) {
    const { role, service = role } = span.sender;
    const key = JSON.stringify([role, service]);
    const attributes = {
      'service.name': service,
      [OURS.role]: role === service ? undefined : (role ?? NO_ROLE),
    };
    if (!resources.has(key)) {
      const scope = { name: 'choreo-rehearsal' };
      resources.set(key, {
        resource: { attributes: toAttributes(attributes) },
        scopeSpans: [{ scope, spans: [] }],
      });
    }
    resources.get(key)?.scopeSpans[0].spans.push(toJson(span, gap));
  }
  return { resourceSpans: [...resources.values()] };
}

/** Writes JSON Lines of export requests. With one line, as most traces have, that is a JSON document too. */
export function writeOtlpFile(file: string, messages: readonly Message[], facts: TraceFacts): Promise<void> {
  const { spans } = new SpanWriter(messages);
  const gap = facts.truncated ? CUT_OFF : facts.spans?.gaps[0]?.reason;
  function* requests(): Generator<object> {
    for (let start = 0; start === 0 || start < spans.length; start += SPANS_IN_A_LINE)
      yield toRequest(spans.slice(start, start + SPANS_IN_A_LINE), gap);
  }
  return replaceFile(file, jsonLines(requests()));
}
