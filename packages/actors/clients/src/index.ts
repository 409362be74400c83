export type { CallOptions, ClientOptions } from './client-options';
export { Client } from './client';
export { RSClient, type RestResult } from './rs-client';
export { WSClient } from './ws-client';
