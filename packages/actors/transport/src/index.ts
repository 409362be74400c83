export { connectTo } from './client/connect-to';
export type {
  DuplexFlight,
  DuplexListener,
  DuplexRequest,
  Flight,
  OutgoingRequest,
  ReplyListener,
} from './client/connections';
export { HttpClient } from './client/http-client';
export { whyTooLargeForHttp2 } from './client/http2-header-limits';
export type { ReceivedReply } from './client/reply-collector';
export {
  breakOff,
  breakOffWhenSent,
  passBreak,
  passClose,
  readPastRefusedWrites,
  type Break,
} from './breaks';
export type { Call, Inflow, Outflow, ReceivedHead, ReplyHead, RequestHead, ServedCall } from './call';
export { counterpartHeaders, endToEndHeaders, hopByHopNames } from './hop-by-hop';
export { addTrailers, http1Fields } from './http1-heads';
export { REFUSED_STREAM } from './http2-end';
export {
  headersOf,
  headText,
  mapHeaders,
  rawHeadersOf,
  reframed,
  withHeader,
  withoutHeaders,
  type RawHeaders,
} from './raw-headers';
export { joinPieces, readBody, type BodyEnd } from './read-body';
export { opensHttp2, peekOpening } from './server/opening';
export { HttpServer, type Refusal } from './server/http-server';
export { checkPort, LISTEN_OPTION_NAMES, Listener, type ListenOptions } from './server/listener';
export { handshaker } from './server/secure-server';
export { foreignProtocol } from './protocol-name';
export { portOf } from './upstream/dialer';
export type { Line, UpstreamCall, UpstreamListener } from './upstream/line';
export { Upstream, type Destination } from './upstream/upstream';
export { Http2Line } from './upstream/http2-line';
