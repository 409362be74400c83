// This file runs inside a relay's container, so it imports nothing of ours.
import { createSocket } from 'node:dgram';
import { getServers } from 'node:dns';
import { once } from 'node:events';
import { connect, createServer, isIPv4, type Socket } from 'node:net';

const PORT = 53;
const HEAD = 12;
const PATIENCE = 5000;

/** Whether the container at this IP address may look the name up. */
type Judge = (from: string, name: string) => Promise<boolean>;

/** The name that a query asks for, and where its question ends. */
function questionOf(query: Buffer): { name: string; end: number } | undefined {
  if (query.length < HEAD || query.readUInt16BE(4) !== 1) return undefined;
  const labels: string[] = [];
  let at = HEAD;
  for (let length; (length = query[at]); at += length + 1) {
    if (length > 63) return undefined;
    labels.push(query.toString('latin1', at + 1, at + 1 + length));
  }
  return at + 5 > query.length ? undefined : { name: labels.join('.').toLowerCase(), end: at + 5 };
}

function noSuchName(query: Buffer, end: number): Buffer {
  const reply = Buffer.from(query.subarray(0, end));
  // A reply, from a server that recurses, with the code NXDOMAIN and no records.
  reply.writeUInt16BE(0x8083 | (query.readUInt16BE(2) & 0x0100), 2);
  return reply.fill(0, 6, HEAD);
}

/** Over TCP, each message follows its length. */
function onMessages(socket: Socket, hear: (message: Buffer) => void): void {
  let rest: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    rest = Buffer.concat([rest, chunk]);
    for (
      let end;
      rest.length >= 2 && rest.length >= (end = 2 + rest.readUInt16BE());
      rest = rest.subarray(end)
    )
      hear(rest.subarray(2, end));
  });
}

function framed(message: Buffer): Buffer {
  return Buffer.concat([Buffer.of(message.length >> 8, message.length & 0xff), message]);
}

/** Passes the queries that are allowed to the engine's own server. The others go nowhere, and find no name. */
export async function serveNames(judge: Judge): Promise<void> {
  const engine = getServers().find(isIPv4) ?? '127.0.0.1';
  const ignore = (): void => undefined;
  const take = async (
    query: Buffer,
    from: string,
    reply: (bytes: Buffer) => void,
    pass: () => void,
  ): Promise<void> => {
    const question = questionOf(query);
    if (question === undefined) return;
    if (await judge(from, question.name)) pass();
    else reply(noSuchName(query, question.end));
  };

  const udp = createSocket('udp4', (query, { address, port }) => {
    const reply = (bytes: Buffer): void => udp.send(bytes, port, address, ignore);
    void take(query, address, reply, () => {
      const onward = createSocket('udp4').on('error', ignore);
      const timer = setTimeout(() => onward.close(), PATIENCE);
      onward.once('message', (bytes) => (clearTimeout(timer), onward.close(), reply(bytes)));
      onward.send(query, PORT, engine, ignore);
    });
  });
  const tcp = createServer((socket) => {
    const reply = (bytes: Buffer): void => void socket.write(framed(bytes));
    onMessages(socket.on('error', ignore), (query) => {
      void take(query, socket.remoteAddress ?? '', reply, () => {
        const onward = connect({ host: engine, port: PORT, timeout: PATIENCE });
        // Over TCP, a resolver waits for as long as the connection is open.
        const giveUp = (): void => [onward, socket].forEach((one) => one.destroy());
        for (const event of ['error', 'timeout', 'end']) onward.on(event, giveUp);
        onMessages(onward, (bytes) => (onward.destroy(), reply(bytes)));
        onward.write(framed(query));
      });
    });
  });
  await Promise.all([once(udp.bind(PORT), 'listening'), once(tcp.listen(PORT, '0.0.0.0'), 'listening')]);
}
