export { checkCastOptions, openCastSettings, type CastSettings } from './assembling/cast-settings';
export { recordSpans } from './assembling/record-spans';
export { OTLP } from './otlp-format';
export { decodeProtobufSpans } from './reading/decode-protobuf';
export { decodeSpans } from './reading/decode-spans';
export type { Span } from './span';
