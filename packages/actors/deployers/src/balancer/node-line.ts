import { Http2Line } from '@rehearsal/transport';
import { dialNode } from './dial-node';

/** One caller's HTTP/2 connection to one node, so that the node's limit on streams holds for each caller apart. */
export class NodeLine extends Http2Line {
  /** Whether the node has answered in HTTP/2. */
  isReached = false;
  failure: unknown = Object.assign(new Error('It hung up.'), { code: 'ECONNRESET' });

  constructor(origin: string) {
    const socket = dialNode(origin, 'h2');
    super(new URL(origin), socket);
    this.session.once('remoteSettings', () => (this.isReached = true));
    // The session tells of it only after its streams have closed.
    socket.prependOnceListener('error', (error) => (this.failure = error));
  }
}
