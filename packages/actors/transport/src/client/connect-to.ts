import type { ConnectionOptions } from '@rehearsal/http';
import { codeOf } from '@rehearsal/support';
import type { Connections, Flight, OutgoingRequest, ReplyListener } from './connections';
import { Http1Connections } from './http1-connections';
import { Http2Connection } from './http2-connection';

/** HTTP/1.1, until the server refuses that in the TLS handshake, which is before any request is sent. */
class NegotiatedConnections implements Connections {
  #http2: Connections | undefined;

  constructor(
    private readonly http1: Connections,
    private readonly openHttp2: () => Connections,
  ) {}

  send(request: OutgoingRequest, listener: ReplyListener): Flight {
    if (this.#http2) return this.#http2.send(request, listener);
    let isAbandoned = false;
    let flight = this.http1.send(request, {
      onHead: (status, headers) => listener.onHead(status, headers),
      onData: (chunk) => listener.onData(chunk),
      onEnd: (trailers) => listener.onEnd(trailers),
      onError: (error, isAdmitted) => {
        if (isAbandoned || !codeOf(error)?.endsWith('NO_APPLICATION_PROTOCOL'))
          listener.onError(error, isAdmitted);
        else flight = (this.#http2 ??= this.openHttp2()).send(request, listener);
      },
    });
    return {
      abandon() {
        isAbandoned = true;
        flight.abandon();
      },
      setPaused: (isPaused) => flight.setPaused(isPaused),
      unref: () => flight.unref(),
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.http1.close(), this.#http2?.close()]);
  }
}

/** Connections straight to `origin`, whatever proxy the environment names. The first request opens one. */
export function connectTo(origin: string, { tls, http2 }: ConnectionOptions): Connections {
  if (http2) return new Http2Connection(origin, tls);
  const http1 = new Http1Connections(origin, tls);
  if (http2 === false || !origin.startsWith('https:')) return http1;
  return new NegotiatedConnections(http1, () => new Http2Connection(origin, tls));
}
