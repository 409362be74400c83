import type { Socket } from 'node:net';
import { Listener, passClose } from '@rehearsal/transport';
import { authorityOf, type Place, type Verdict } from '../table';

/** How a connection was asked for. A user's own proxy is for the last two. */
export type Way = 'tcp' | 'tunnel' | 'request';

export interface Onward {
  readonly socket: Socket;
  /** Set if it leads to the user's proxy, which needs the whole URL of a request, and these header lines. */
  readonly proxyLines?: readonly string[] | undefined;
}

/** What the gateway's protocols need of the run. */
export interface Operator {
  decide(place: Place): Verdict;
  /** Notes the refusal, and gives its reason. */
  refuse(place: Place): string;
  dial(verdict: Verdict, way: Way): Promise<Onward>;
  /** Speaks TLS for a caller that leaves that to its proxy. */
  secure(socket: Socket, host: string): Socket;
}

/** Passes on all that `from` sends, and how it ends. */
export function flow(from: Socket, to: Socket): void {
  from.pipe(to);
  from.once('close', () => passClose(from, to));
  to.once('close', () => from.resume());
}

/** Resolves once the place can be reached, to the function that joins a caller to it. */
export async function reach(
  operator: Operator,
  verdict: Verdict,
  way: Way,
): Promise<(caller: Socket) => void> {
  const ours = Listener.at(authorityOf(verdict));
  if (ours) return (caller) => (caller.destroyed ? undefined : ours.adopt(caller));
  const { socket } = await operator.dial(verdict, way);
  return (caller) => {
    if (caller.destroyed) return void socket.destroy();
    flow(caller, socket);
    flow(socket, caller);
  };
}
