// Runs in a relay's container, and hands each connection to the run over its standard streams.
import { connect, createServer } from 'node:net';
import { Tunnel, type Message } from './relay/tunnel';

const PROBE_TIMEOUT = 1000;

const listening = new Map<number, Promise<boolean>>();
let connections = 0;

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

async function answer(message: Message): Promise<boolean> {
  if (message.kind === 'probe') return accepts(message.host, message.port);
  const ports = message.kind === 'listen' ? message.ports : [];
  return (await Promise.all(ports.map((port) => listening.get(port) ?? listen(port)))).every(Boolean);
}

const tunnel: Tunnel = new Tunnel(process.stdin, process.stdout, (id, message) => {
  void answer(message).then((isYes) => tunnel.tell(id, { kind: 'answer', isYes }));
});
process.stdin.on('end', () => process.exit());
