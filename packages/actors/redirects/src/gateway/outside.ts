import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { hostToDial } from '@rehearsal/http';
import { ConnectionError, loadOutsideSandbox } from '@rehearsal/support';
import { readPastRefusedWrites } from '@rehearsal/transport';
import { authorityOf, type Place } from '../table';
import type { Onward, Way } from './operator';
import { Reader } from './reader';

export async function dialDirectly({ host, port }: Place): Promise<Socket> {
  const socket = connect({ host, port, allowHalfOpen: true, noDelay: true, autoSelectFamily: true });
  readPastRefusedWrites(socket);
  await once(
    socket.on('error', () => undefined),
    'connect',
  );
  return socket;
}

/** @param ca Default: what this process trusts. */
export function overTls(socket: Socket, host: string, ca?: readonly string[]): Socket {
  const tls = loadOutsideSandbox<typeof import('node:tls')>('node:tls');
  const names = { host, ...(isIP(host) === 0 && { servername: host }) };
  return tls.connect({ socket, ...names, ...(ca && { ca: [...ca] }) }).on('error', () => socket.destroy());
}

/** Reaches an allowed host by way of the proxy that the service would have used. */
export async function dialThrough(proxy: URL, place: Place, way: Way): Promise<Onward> {
  const { protocol, username, password } = proxy;
  if (!/^https?:$/.test(protocol)) throw new ConnectionError(`A ${protocol} proxy cannot be used.`);
  const host = hostToDial(proxy);
  const plain = await dialDirectly({ host, port: Number(proxy.port || (protocol === 'https:' ? 443 : 80)) });
  const socket = protocol === 'https:' ? overTls(plain, host) : plain;
  const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  const proxyLines = username ? [`Proxy-Authorization: Basic ${login}`] : [];
  if (way === 'request') return { socket, proxyLines };
  const authority = authorityOf(place);
  socket.write([`CONNECT ${authority} HTTP/1.1`, `Host: ${authority}`, ...proxyLines, '', ''].join('\r\n'));
  if (/^\S+ 2/.test(await new Reader(socket).through('\r\n\r\n'))) return { socket };
  socket.destroy();
  throw new ConnectionError(`The proxy has refused a tunnel to ${authority}.`);
}
