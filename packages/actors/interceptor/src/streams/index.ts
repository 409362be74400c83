export type { OpenedStream } from './opened-stream';
export { mayChangeFrames, relayEvents } from './relay-events';
export { relayWebSocket } from './relay-web-socket';
