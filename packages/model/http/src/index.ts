export {
  bodyTooLarge,
  checkCompression,
  compressed,
  decompressedBody,
  type Compression,
} from './compression';
export { connectionFailure, describeConnectionFailure } from './connection-failure';
export { MAX_HEADER_BYTES } from './header-limit';
export { DEFAULT_TIMEOUT, HttpClient } from './http-client';
export { parseMediaType, quote } from './media-type';
export { readMultipart, writeMultipart } from './multipart';
export { authHeaders, checkHeaders, urlAuth, type Auth } from './request-headers';
export { checkClientTls, checkServerTls, type ClientTls, type ServerTls } from './tls';
export { isHttpUrl, isLoopback, parseHttpUrl, printableUrl, targetAt, targetBelow } from './urls';
export {
  headerOf,
  NO_BODY,
  textResponse,
  type WireMessage,
  type WireRequest,
  type WireResponse,
} from './wire';
