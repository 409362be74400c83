export { endToEndHeaders, hopByHopNames } from './hop-by-hop';
export { createHttpServer, writeResponse } from './http-server';
export { checkPort, LISTEN_OPTION_NAMES, Listener, type ListenOptions } from './listener';
export { joinPieces, readPieces, type BodyEnd } from './read-body';
