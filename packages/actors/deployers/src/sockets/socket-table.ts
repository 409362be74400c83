import { isIPv6 } from 'node:net';

/** The ports at a socket's two ends. A listener's peer port is 0. */
export interface Ports {
  readonly port: number;
  readonly peerPort: number;
}

export interface TcpSocket extends Ports {
  readonly host: string;
  readonly peerHost: string;
}

export interface OwnedSocket extends TcpSocket {
  readonly leader: number;
}

/**
 * Those of the wanted sockets that one of the leaders holds, or a process of its family. The test's own process
 * stands for itself alone, since every command descends from it.
 */
export type SocketTable = (wanted: readonly Ports[], leaders: readonly number[]) => Promise<OwnedSocket[]>;

export function keyOf({ port, peerPort }: Ports): string {
  return `${port} ${peerPort}`;
}

export function commandsAmong(leaders: readonly number[]): number[] {
  return leaders.filter((leader) => leader !== process.pid);
}

/** One spelling for each address. An IPv4 address stays itself on an IPv6 socket, which is what Java uses. */
export function plainHost(host: string): string {
  const bare = host.replace(/^\[|(%.*)?\]$|%.*$/g, '');
  if (!isIPv6(bare)) return bare;
  const short = new URL(`http://[${bare}]`).hostname.slice(1, -1);
  const [, high, low] = /^::ffff:(\w+):(\w+)$/.exec(short) ?? [];
  if (high === undefined || low === undefined) return short;
  return Buffer.from(high.padStart(4, '0') + low.padStart(4, '0'), 'hex').join('.');
}
