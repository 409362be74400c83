import type { Socket } from 'node:net';
import { reach, type Operator } from './operator';
import type { Reader } from './reader';

// RFC 1928.
export const SOCKS_VERSION = 5;
const NO_LOGIN = 0;
const CONNECT = 1;
const IPV4 = 1;
const NAME = 3;
const REPLIES = { succeeded: 0, notAllowed: 2, connectionRefused: 5, unknownCommand: 7 };

function reply(name: keyof typeof REPLIES): Buffer {
  return Buffer.from([SOCKS_VERSION, REPLIES[name], 0, IPV4, 0, 0, 0, 0, 0, 0]);
}

async function readCounted(reader: Reader): Promise<Buffer> {
  return reader.exactly((await reader.exactly(1)).readUInt8());
}

async function readHost(reader: Reader, type: number | undefined): Promise<string> {
  if (type === IPV4) return (await reader.exactly(4)).join('.');
  if (type === NAME) return (await readCounted(reader)).toString();
  const groups = (await reader.exactly(16)).toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return new URL(`http://[${groups}]`).hostname.slice(1, -1);
}

export async function serveSocks(caller: Socket, reader: Reader, operator: Operator): Promise<void> {
  await reader.exactly(1);
  await readCounted(reader);
  caller.write(Buffer.from([SOCKS_VERSION, NO_LOGIN]));
  const [, command, , type] = await reader.exactly(4);
  const host = await readHost(reader, type);
  const port = (await reader.exactly(2)).readUInt16BE();
  const turnAway = (why: keyof typeof REPLIES): void => void caller.end(reply(why)).resume();
  if (command !== CONNECT) return turnAway('unknownCommand');
  const verdict = operator.decide({ host, port });
  if (verdict.kind === 'refused') {
    operator.refuse(verdict);
    return turnAway('notAllowed');
  }
  const join = await reach(operator, verdict, 'tcp').catch(() => undefined);
  if (join === undefined) return turnAway('connectionRefused');
  caller.write(reply('succeeded'));
  join(caller);
}
