// Runs in a relay's container, and hands each connection to the run over its standard streams.
import { connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { serveNames } from './relay/name-server';
import { Tunnel, type Message } from './relay/tunnel';

const PROBE_TIMEOUT = 1000;

const listening = new Map<number, Promise<boolean>>();
const lookUps = new Map<number, (isYes: boolean) => void>();
let connections = 0;
let asked = 0;

function listen(port: number): Promise<boolean> {
  const server = createServer({ allowHalfOpen: true, noDelay: true, pauseOnConnect: true }, (socket) => {
    const id = ++connections;
    tunnel.offer(id, socket);
    tunnel.tell(id, { kind: 'accepted', from: socket.remoteAddress ?? '', port });
  });
  const result = new Promise<boolean>((resolve) => {
    server.on('error', () => resolve(false));
    server.listen({ port, host: '0.0.0.0', backlog: 4096 }, () => resolve(true));
  });
  listening.set(port, result);
  return result;
}

function accepts(host: string, port: number): Promise<boolean> {
  const socket = connect({ host, port, timeout: PROBE_TIMEOUT });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    for (const event of ['error', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

function mayLookUp(from: string, name: string): Promise<boolean> {
  const id = ++asked;
  tunnel.tell(id, { kind: 'look-up', from, name });
  return new Promise<boolean>((resolve) => lookUps.set(id, resolve)).finally(() => lookUps.delete(id));
}

function divert(id: number, host: string, port: number): void {
  const socket = tunnel.withdraw(id);
  if (socket === undefined) return;
  const onward = connect({ host, port, allowHalfOpen: true, noDelay: true });
  onward.on('error', () => socket.destroy());
  socket.on('error', () => onward.destroy());
  socket.pipe(onward).pipe(socket);
}

function ownAddress(): string | undefined {
  const all = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses);
  return all.find(({ family, internal }) => family === 'IPv4' && !internal)?.address;
}

async function answer(message: Message): Promise<boolean> {
  if (message.kind === 'probe') return accepts(message.host, message.port);
  if (message.kind === 'serve-names')
    return serveNames(mayLookUp).then(
      () => true,
      () => false,
    );
  const ports = message.kind === 'listen' ? message.ports : [];
  return (await Promise.all(ports.map((port) => listening.get(port) ?? listen(port)))).every(Boolean);
}

const tunnel: Tunnel = new Tunnel(process.stdin, process.stdout, (id, message) => {
  if (message.kind === 'answer') return lookUps.get(id)?.(message.isYes);
  if (message.kind === 'divert') return divert(id, message.host, message.port);
  const address = message.kind === 'serve-names' ? ownAddress() : undefined;
  void answer(message).then((isYes) => tunnel.tell(id, { kind: 'answer', isYes, address }));
});
process.stdin.on('end', () => process.exit());
