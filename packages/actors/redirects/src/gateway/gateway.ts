import type { Socket } from 'node:net';
import type { Listener } from '@rehearsal/transport';
import { listenToHandOver } from '../aliases';
import { ProxyConnection } from './http-proxy';
import type { Operator } from './operator';
import { Reader } from './reader';
import { serveSocks, SOCKS_VERSION } from './socks';

async function serve(caller: Socket, operator: Operator): Promise<void> {
  const reader = new Reader(caller);
  const opening = await reader.some();
  caller.unshift(opening);
  if (opening[0] === SOCKS_VERSION) await serveSocks(caller, reader, operator);
  else await new ProxyConnection(caller, reader, operator).serve();
}

/** An HTTP proxy and a SOCKS5 proxy on one loopback port. */
export function openGateway(owner: string, operator: Operator): Promise<Listener> {
  return listenToHandOver(owner, {}, (caller) => void serve(caller, operator).catch(() => caller.destroy()));
}
