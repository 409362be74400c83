import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { passBreak } from '@rehearsal/transport';
import { EITHER_LOOPBACK } from '../loopback';

function dial({ protocol, hostname, port }: URL, version: 'http/1.1' | 'h2'): Socket {
  const host = hostname.replace(/^\[|\]$/g, '');
  const options = { ...EITHER_LOOPBACK, host, allowHalfOpen: true, noDelay: true };
  if (protocol !== 'https:') return net.connect({ ...options, port: Number(port || 80) });
  const servername = net.isIP(host) ? '' : host;
  return tls.connect({ ...options, servername, port: Number(port || 443), ALPNProtocols: [version] });
}

/** Gives a caller's whole connection to one node, for what cannot be shared out request by request. */
export function tunnel(caller: Socket, origin: string, version: 'http/1.1' | 'h2'): void {
  const node = dial(new URL(origin), version);
  const join = (from: Socket, to: Socket): void => {
    from.on('error', () => passBreak(from, to)).pipe(to);
  };
  join(caller, node);
  join(node, caller);
}
