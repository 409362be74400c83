export { isStructuredCloudEvent, readCloudEvent, withCloudEventData, type CloudEvent } from './cloud-event';
export {
  bodyTooLarge,
  checkCompression,
  compressed,
  compressionIn,
  decompressedBody,
  type Compression,
} from './compression';
export { connectionFailure, describeConnectionFailure } from './connection-failure';
export { holdsEvents, isEventStream } from './event-stream';
export { MAX_HEADER_BYTES } from './header-limit';
export {
  checkConnectionOptions,
  DEFAULT_TIMEOUT,
  type ConnectionOptions,
  type HttpCaller,
  type OpenHttp,
  type SendOptions,
} from './http-caller';
export { parseMediaType, quote } from './media-type';
export { readMultipart, writeMultipart } from './multipart';
export { authHeaders, checkHeaders, urlAuth, type Auth, type GivenHeaders } from './request-headers';
export { checkClientTls, checkServerTls, type ClientTls, type ServerTls } from './tls';
export {
  hostInUrl,
  hostToDial,
  isHttpUrl,
  isLoopback,
  LOOPBACK_NAMES,
  parseHttpUrl,
  printableUrl,
  targetAt,
  targetBelow,
} from './urls';
export {
  headerOf,
  NO_BODY,
  textResponse,
  type WireMessage,
  type WireRequest,
  type WireResponse,
} from './wire';
export {
  checkGrpcCompression,
  GRPC_CODINGS,
  GRPC_TYPE,
  grpcCodingOf,
  isGrpc,
  isGrpcCoding,
  messageSizeAt,
  payloadOf,
  PREFIX_BYTES,
  prefixed,
} from './grpc/messages';
export { GRPC_CODES, grpcStatusOf, statusTrailers, type GrpcCode, type GrpcStatus } from './grpc/status';
export { grpcTimeoutHeader, grpcTimeoutOf } from './grpc/timeout';
export { acceptsGrpcCoding, hasMetadata, metadataIn } from './grpc/reply-metadata';
