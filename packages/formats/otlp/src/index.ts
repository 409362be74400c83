export { checkCastOptions } from './assembling/cast';
export { recordSpans } from './assembling/record-spans';
export { OTLP } from './otlp-format';
export { decodeProtobufSpans } from './reading/decode-protobuf';
export { decodeSpans } from './reading/decode-spans';
export type { Span } from './span';
