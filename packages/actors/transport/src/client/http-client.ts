import {
  checkConnectionOptions,
  printableUrl,
  targetAt,
  type ConnectionOptions,
  type HttpCaller,
  type WireRequest,
} from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { connectTo } from './connect-to';
import type { Connections, DuplexFlight, DuplexListener, DuplexRequest } from './connections';
import { Http2Connection } from './http2-connection';
import { ReplyCollector, type CallSettings, type ReceivedReply } from './reply-collector';

/** Sends requests over kept-alive connections, which never keep the process alive. */
export class HttpClient implements HttpCaller {
  readonly #options: ConnectionOptions;
  readonly #origins = new Map<string, Connections>();

  constructor(options: ConnectionOptions) {
    this.#options = checkConnectionOptions(options);
  }

  send(endpoint: URL, request: WireRequest, settings: CallSettings): Promise<ReceivedReply> {
    return new Promise((resolve, reject) => {
      settings.signal?.throwIfAborted();
      const { origin } = endpoint;
      const { method, url, headers, body } = request;
      const path = targetAt(endpoint, url);
      const connections = this.#connectionsTo(origin);
      const collector = new ReplyCollector(
        method,
        () => printableUrl(origin + path),
        settings,
        resolve,
        reject,
      );
      collector.follow(connections.send({ method, path, headers, body }, collector));
    });
  }

  /** A call in which both bodies flow at once. It has no deadline and no limit but its caller's. */
  open(origin: string, request: DuplexRequest, listener: DuplexListener): DuplexFlight {
    const connections = this.#connectionsTo(origin);
    if (connections instanceof Http2Connection) return connections.send(request, listener);
    throw new UsageError('A call that streams both ways needs the option http2.');
  }

  async close(): Promise<void> {
    const all = [...this.#origins.values()];
    this.#origins.clear();
    await Promise.all(all.map((connections) => connections.close()));
  }

  #connectionsTo(origin: string): Connections {
    let connections = this.#origins.get(origin);
    if (connections === undefined)
      this.#origins.set(origin, (connections = connectTo(origin, this.#options)));
    return connections;
  }
}
