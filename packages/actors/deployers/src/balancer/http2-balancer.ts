import type { Socket } from 'node:net';
import { messageOf } from '@rehearsal/support';
import { HttpServer, type ServedCall } from '@rehearsal/transport';
import { NodeLine } from './node-line';
import type { NodePool, PooledNode } from './node-pool';
import { answerUnavailable, StreamRelay } from './stream-relay';

function lineTo({ origin, lines }: PooledNode, { connection }: ServedCall): NodeLine {
  const known = lines.get(connection);
  if (known?.isOpen) return known;
  if (known === undefined) {
    connection.onClose(() => {
      lines.get(connection)?.retire();
      lines.delete(connection);
    });
  }
  const line = new NodeLine(origin);
  lines.set(connection, line);
  return line;
}

/** The result takes a paused connection that opens as HTTP/2, and gives each of its calls to the least busy node. */
export function http2Balancer(pool: NodePool): (socket: Socket) => void {
  const onStream = (call: ServedCall): void => {
    const node = pool.pick();
    if (!node) return answerUnavailable(call, 503, 'The role has no nodes.');
    try {
      new StreamRelay(call, node, lineTo(node, call));
    } catch (error) {
      answerUnavailable(call, 502, `The call cannot be passed on. ${messageOf(error)}`);
    }
  };
  const { front } = new HttpServer({ tls: undefined, relays: true, onRefusal: () => undefined, onStream });
  return (socket) => {
    // It listens once for each node.
    front.emit('connection', socket.setMaxListeners(0));
    socket.resume();
  };
}
