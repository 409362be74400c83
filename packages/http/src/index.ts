export {
  bodyTooLarge,
  checkCompression,
  compressed,
  decompressedBody,
  type Compression,
} from './compression';
export { connectionFailure, describeConnectionFailure } from './connection-failure';
export { DEFAULT_TIMEOUT, HttpClient, type SendOptions } from './http-client';
export { parseMediaType, quote, type MediaType } from './media-type';
export { readMultipart, writeMultipart } from './multipart';
export { authHeaders, checkHeaders, urlAuth, type Auth } from './request-headers';
export { checkClientTls, type ClientTls, type ServerTls } from './tls';
export { isHttpUrl, isLoopback, parseHttpUrl, printableUrl, targetAt, targetBelow } from './urls';
export {
  headerOf,
  NO_BODY,
  textResponse,
  type WireMessage,
  type WireRequest,
  type WireResponse,
} from './wire';
export { endToEndHeaders, hopByHopNames } from './hop-by-hop';
export { createHttpServer, writeResponse, type GarbageListener } from './http-server';
export { checkPort, LISTEN_OPTION_NAMES, Listener, type ListenOptions } from './listener';
export { joinPieces, readPieces, type BodyEnd } from './read-body';
