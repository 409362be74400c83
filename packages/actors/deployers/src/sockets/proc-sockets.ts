import { closeSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { endianness } from 'node:os';
import { clock } from '@rehearsal/support';
import { familiesOf, readProc } from '../process/process-table';
import {
  commandsAmong,
  keyOf,
  plainHost,
  type OwnedSocket,
  type Ports,
  type SocketTable,
  type TcpSocket,
} from './socket-table';

/** The kernel gives a page at a time, so a table of thousands is read quickly only without the thread pool. */
const PAGES_PER_TURN = 32;
/** Both ends and the inode, which is 0 once no process holds the socket. */
const ROW = /: (\w+):(\w{4}) (\w+):(\w{4}) \w\w \S+ \S+ \S+ +\d+ +\d+ ([1-9]\d*)/g;
const NOT_LISTENING = /:\w{4} (?!0A)\w\w /;

function hostOf(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  return bytes.length === 4 ? bytes.join('.') : plainHost(bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:'));
}

function unlessGone<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Gives whole lines to `take`, until that has had enough. */
async function readTable(file: string, take: (lines: string) => 'enough' | 'more'): Promise<void> {
  const descriptor = unlessGone(() => openSync(file, 'r'));
  if (descriptor === undefined) return;
  const page = Buffer.allocUnsafe(4096);
  try {
    for (let count = 1, rest = '', size; (size = readSync(descriptor, page)) > 0; count++) {
      const text = rest + page.toString('latin1', 0, size);
      const end = text.lastIndexOf('\n') + 1;
      if (take(text.slice(0, end)) === 'enough') return;
      rest = text.slice(end);
      if (count % PAGES_PER_TURN === 0) await clock.nextTurn();
    }
  } finally {
    closeSync(descriptor);
  }
}

/** By what a descriptor of each links to. */
async function findSockets(wanted: readonly Ports[]): Promise<Map<string, TcpSocket>> {
  const missing = new Set(wanted.map(keyOf));
  const wantsListeners = wanted.every(({ peerPort }) => peerPort === 0);
  const found = new Map<string, TcpSocket>();
  const take = (lines: string): 'enough' | 'more' => {
    for (const [, host = '', port = '', peerHost = '', peerPort = '', inode] of lines.matchAll(ROW)) {
      const ports = { port: parseInt(port, 16), peerPort: parseInt(peerPort, 16) };
      if (!missing.has(keyOf(ports))) continue;
      found.set(`socket:[${inode}]`, { ...ports, host: hostOf(host), peerHost: hostOf(peerHost) });
      // A port may have several listeners.
      if (ports.peerPort !== 0) missing.delete(keyOf(ports));
    }
    // Listeners come first.
    return missing.size === 0 || (wantsListeners && NOT_LISTENING.test(lines)) ? 'enough' : 'more';
  };
  for (const file of ['/proc/net/tcp', '/proc/net/tcp6']) if (missing.size > 0) await readTable(file, take);
  return found;
}

/** The likeliest first. A child's id is above its parent's, unless the ids have wrapped around. */
function* processesOf(leaders: readonly number[]): Generator<[pid: number, leader: number]> {
  for (const leader of leaders) yield [leader, leader];
  const commands = commandsAmong(leaders);
  if (commands.length === 0) return;
  yield* familiesOf(commands, readProc(Math.min(...commands)));
  yield* familiesOf(commands, readProc());
}

/** Linux's. */
export const procSockets: SocketTable = async (wanted, leaders) => {
  const sockets = await findSockets(wanted);
  const owned: OwnedSocket[] = [];
  const searched = new Set<number>();
  for (const [pid, leader] of sockets.size > 0 ? processesOf(leaders) : []) {
    if (searched.has(pid)) continue;
    searched.add(pid);
    for (const descriptor of unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = unlessGone(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? '';
      const socket = sockets.get(link);
      if (socket === undefined) continue;
      owned.push({ ...socket, leader });
      sockets.delete(link);
      if (sockets.size === 0) return owned;
    }
  }
  return owned;
};
