import { formatValue, UsageError } from '@rehearsal/support';
import { checkClientTls, type ClientTls } from './tls';
import type { WireRequest, WireResponse } from './wire';

export const DEFAULT_TIMEOUT = 30_000;

/** How the connections to a server are made. */
export interface ConnectionOptions {
  readonly tls?: ClientTls | undefined;
  /**
   * `true` speaks only HTTP/2, in clear too, and `false` only HTTP/1.1.
   * Default: HTTP/1.1, but HTTP/2 to a server that accepts nothing else in its TLS handshake.
   */
  readonly http2?: boolean | undefined;
}

export interface SendOptions {
  readonly timeout: number;
  readonly maxBodyBytes: number;
  readonly signal?: AbortSignal | undefined;
}

/** What a format needs in order to fetch a document. The layer that has the sockets supplies it. */
export interface HttpCaller {
  /** Any status is a result. Rejects with one of our errors, or with the signal's reason. */
  send(endpoint: URL, request: WireRequest, options: SendOptions): Promise<WireResponse>;
  /** Closes the connections and fails the calls on them. It can be used again. */
  close(): Promise<void>;
}

export type OpenHttp = (options: ConnectionOptions) => HttpCaller;

/** Gives these options alone, of an object that may hold others. */
export function checkConnectionOptions({ tls, http2 }: ConnectionOptions): ConnectionOptions {
  if (http2 !== undefined && typeof http2 !== 'boolean')
    throw new UsageError(`http2 is true or false, not ${formatValue(http2)}.`);
  return { tls: tls && checkClientTls(tls), http2 };
}
