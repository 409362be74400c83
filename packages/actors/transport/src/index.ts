export { connectTo } from './client/connect-to';
export type { Connections, Flight, OutgoingRequest, ReplyListener } from './client/connections';
export { HttpClient } from './client/http-client';
export type { ReceivedReply } from './client/reply-collector';
export { endToEndHeaders, hopByHopNames } from './hop-by-hop';
export { createHttpServer, writeResponse } from './http-server';
export { checkPort, LISTEN_OPTION_NAMES, Listener, type ListenOptions } from './listener';
export { joinPieces, readPieces, type BodyEnd } from './read-body';
