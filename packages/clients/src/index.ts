export { Client } from './client';
export type { CallOptions, ClientOptions } from './client-options';
export { RSClient, type PlainRequestOptions, type RestResult } from './rs-client';
export type { CompletedCall, PreparedCall } from './session';
export { WSClient } from './ws-client';
