import {
  decompressedBody,
  bodyTooLarge,
  headerOf,
  NO_BODY,
  textResponse,
  type WireResponse,
} from '@rehearsal/http';
import { decodeProtobufSpans, decodeSpans, type Span } from '@rehearsal/otlp';
import { decodeText, LimitError, messageOf, ProtocolError } from '@rehearsal/support';
import { readBody, type BodyEnd, type RequestHead, type ServedCall } from '@rehearsal/transport';

export interface SpanSink {
  add(spans: readonly Span[]): void;
  /** Says that somebody sent spans which could not be taken. */
  noteLoss(reason: string): void;
}

const [JSON_TYPE, PROTOBUF_TYPE] = ['application/json', 'application/x-protobuf'];

const NO_GRPC = 'OTLP over gRPC is not taken here. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.';

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(decodeText(bytes, 'json'));
  } catch {
    // V8's own message quotes the text, which may hold a secret.
    throw new ProtocolError('The body is not JSON.');
  }
}

function answer(
  head: RequestHead,
  body: Buffer,
  end: BodyEnd,
  sink: SpanSink,
  maxBytes: number,
): WireResponse {
  const path = head.url.replace(/\?.*/s, '');
  const type = headerOf(head.headers, 'content-type')?.toLowerCase() ?? '';
  const isJson = type.startsWith(JSON_TYPE);
  const success = {
    status: 200,
    headers: { 'content-type': isJson ? JSON_TYPE : PROTOBUF_TYPE },
    body: isJson ? Buffer.from('{}') : NO_BODY,
  };
  const refuse = (status: number, problem: string): WireResponse => {
    sink.noteLoss(`The receiver refused an export: ${problem}`);
    return textResponse(status, problem);
  };
  if (head.method !== 'POST') return textResponse(405, 'Send OTLP with POST to /v1/traces.');
  if (type.startsWith('application/grpc'))
    return path.includes('.trace.') ? refuse(415, NO_GRPC) : textResponse(415, NO_GRPC);
  // SDKs send their other signals to the same endpoint.
  if (/\/(metrics|logs|profiles)\/?$/.test(path)) return success;
  if (!/\/v1\/traces\/?$/.test(path)) return refuse(404, 'Spans go to the path /v1/traces.');
  if (!isJson && !/^application\/(x-)?protobuf/.test(type))
    return refuse(415, `The content type must be ${JSON_TYPE} or ${PROTOBUF_TYPE}.`);
  try {
    if (end === 'too-large') throw bodyTooLarge(maxBytes);
    if (end === 'cut-off') throw new ProtocolError('The body was cut off.');
    const bytes = decompressedBody({ headers: head.headers, body }, maxBytes);
    sink.add(isJson ? decodeSpans(parseJson(bytes)) : decodeProtobufSpans(bytes));
    return success;
  } catch (error) {
    return refuse(error instanceof LimitError ? 413 : 400, messageOf(error));
  }
}

/** Answers one request of OTLP/HTTP. */
export function serveOtlp(call: ServedCall, sink: SpanSink, maxBytes: number): void {
  readBody(call, maxBytes, (body, end) => {
    const response = answer(call.head, body, end, sink, maxBytes);
    if (!call.isAborted) call.reply(response);
  });
}
