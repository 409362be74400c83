import { askForProcesses, askSystem, familiesOf } from '../process/process-table';
import {
  commandsAmong,
  keyOf,
  plainHost,
  type OwnedSocket,
  type Ports,
  type SocketTable,
  type TcpSocket,
} from './socket-table';

interface HeldSocket extends TcpSocket {
  readonly pid: number;
}

function heldSocket(pid: number, [host = '', port, peerHost = '', peerPort = '0']: string[]): HeldSocket {
  return { pid, host, port: Number(port), peerHost, peerPort: Number(peerPort) };
}

function only(wanted: readonly Ports[], sockets: readonly HeldSocket[]): HeldSocket[] {
  const keys = new Set(wanted.map(keyOf));
  return sockets.filter((socket) => keys.has(keyOf(socket)));
}

function ownedAmong(sockets: readonly HeldSocket[], families: ReadonlyMap<number, number>): OwnedSocket[] {
  return sockets.flatMap(({ pid, host, peerHost, ...ports }) => {
    const leader = families.get(pid);
    if (leader === undefined) return [];
    return [{ ...ports, host: plainHost(host), peerHost: plainHost(peerHost), leader }];
  });
}

async function askForFamilies(leaders: readonly number[]): Promise<Map<number, number>> {
  const commands = commandsAmong(leaders);
  const families = familiesOf(commands, commands.length > 0 ? await askForProcesses() : []);
  for (const leader of leaders) families.set(leader, leader);
  return families;
}

/** Each line is a field: `p` begins a process, `t` is a socket's type, and `n` has its addresses. */
function readLsof(printed: string): HeldSocket[] {
  let pid = 0;
  let anyHost = '';
  return printed.split('\n').flatMap((line) => {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    if (line.startsWith('t')) anyHost = line === 'tIPv6' ? '::' : '0.0.0.0';
    const ends = /^n(.+?):(\d+)(?:->(.+):(\d+))?$/.exec(line.replace(/^n\*/, `n${anyHost}`));
    return ends ? [heldSocket(pid, ends.slice(1))] : [];
  });
}

/** macOS's, and that of any other Unix. */
export const lsofSockets: SocketTable = async (wanted, leaders) => {
  const families = await askForFamilies(leaders);
  const pids = [...families.keys()].join(',');
  const printed = await askSystem('lsof', ['-nPbw', '-a', '-p', pids, '-iTCP', '-Fptn']);
  return ownedAmong(only(wanted, readLsof(printed)), families);
};

/** The headings and the states are in the system's language, so they are not read. */
export function readNetstat(printed: string): HeldSocket[] {
  return [...printed.matchAll(/^ *TCP +(\S+):(\d+) +(\S+):(\d+) .* (\d+) *$/gm)].map((row) =>
    heldSocket(Number(row[5]), row.slice(1, 5)),
  );
}

/** Windows's. */
export const netstatSockets: SocketTable = async (wanted, leaders) => {
  const sockets = only(wanted, readNetstat(await askSystem('netstat', ['-ano'])));
  // To list the processes takes PowerShell, which is slow to start.
  const isPlain = sockets.every(({ pid }) => [0, process.pid, ...leaders].includes(pid));
  const families = isPlain ? new Map(leaders.map((pid) => [pid, pid])) : await askForFamilies(leaders);
  return ownedAmong(sockets, families);
};
