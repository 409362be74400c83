import type { Socket } from 'node:net';
import { passBreak } from '@rehearsal/transport';
import { dialNode } from './dial-node';

/** Gives a caller's whole connection to one node, for what cannot be shared out request by request. */
export function tunnel(caller: Socket, origin: string): void {
  const node = dialNode(origin, 'http/1.1');
  node.allowHalfOpen = true;
  const join = (from: Socket, to: Socket): void => {
    from.on('error', () => passBreak(from, to)).pipe(to);
  };
  join(caller, node);
  join(node, caller);
}
