import { lazy, loadDependency, messageOf, ProtocolError } from '@rehearsal/support';
import type * as Protobuf from 'protobufjs';
import type { Span } from '../span';
import { decodeSpans } from './decode-spans';

/** The fields of OTLP that we read. Protobuf skips the others. */
const SCHEMA = `
  syntax = "proto2";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans {
    optional Resource resource = 1;
    repeated ScopeSpans scope_spans = 2;
    repeated ScopeSpans instrumentation_library_spans = 1000;
  }
  message Resource { repeated Attribute attributes = 1; }
  message Scope { optional string name = 1; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes trace_id = 1;
    optional bytes span_id = 2;
    optional string trace_state = 3;
    optional bytes parent_span_id = 4;
    optional string name = 5;
    optional int32 kind = 6;
    optional fixed64 start_time_unix_nano = 7;
    optional fixed64 end_time_unix_nano = 8;
    repeated Attribute attributes = 9;
    repeated Link links = 13;
    optional uint32 dropped_links_count = 14;
    optional Status status = 15;
  }
  message Link { optional bytes trace_id = 1; optional bytes span_id = 2; }
  message Status { optional string message = 2; optional int32 code = 3; }
  message Attribute { optional string key = 1; optional Value value = 2; }
  message Value {
    optional string string_value = 1;
    optional bool bool_value = 2;
    optional int64 int_value = 3;
    optional double double_value = 4;
    optional Values array_value = 5;
  }
  message Values { repeated Value values = 1; }
`;

const requestType = lazy(() =>
  loadDependency<typeof Protobuf>('protobufjs').parse(SCHEMA).root.lookupType('Request'),
);

/** The spans of one export request in protobuf. Throws `ProtocolError`. */
export function decodeProtobufSpans(bytes: Buffer): Span[] {
  const type = requestType();
  let request: unknown;
  try {
    request = type.toObject(type.decode(bytes), { longs: String, bytes: String });
  } catch (error) {
    throw new ProtocolError(`this is not OTLP spans in protobuf: ${messageOf(error)}.`, { cause: error });
  }
  return decodeSpans(request);
}
