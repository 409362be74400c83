// This file also runs inside a relay's container, so it imports nothing of ours.
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';

const KINDS = ['message', 'data', 'credit', 'end', 'reset'] as const;
type Kind = (typeof KINDS)[number];

/** The kind, the connection's number, and the length of what follows. */
const HEAD = 9;
/** How many bytes of one connection may be on their way, so that a slow reader holds up its own writer alone. */
const WINDOW = 256 * 1024;
const NOTHING = Buffer.alloc(0);

/**
 * The relay is asked to listen, to try a port, or to serve names. It answers, tells of each connection that it accepts,
 * and asks whether a name may be looked up.
 */
export type Message =
  | { readonly kind: 'listen'; readonly ports: readonly number[] }
  | { readonly kind: 'probe'; readonly host: string; readonly port: number }
  | { readonly kind: 'serve-names' }
  | { readonly kind: 'answer'; readonly isYes: boolean; readonly address?: string }
  | { readonly kind: 'look-up'; readonly from: string; readonly name: string }
  | { readonly kind: 'accepted'; readonly from: string; readonly port: number }
  /** The connection is to go to this place in the relay's own network. */
  | { readonly kind: 'divert'; readonly host: string; readonly port: number };

/** Carries many TCP connections, with their half-closes and resets, over one pair of streams. */
export class Tunnel {
  readonly #ends = new Map<number, { readonly socket: Socket; credit: number }>();

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly onMessage: (id: number, message: Message) => void,
  ) {
    let rest: Buffer = NOTHING;
    input.on('data', (chunk: Buffer) => {
      rest = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
      while (rest.length >= HEAD && rest.length >= HEAD + rest.readUInt32BE(5)) {
        const end = HEAD + rest.readUInt32BE(5);
        this.#receive(KINDS[rest.readUInt8(0)], rest.readUInt32BE(1), rest.subarray(HEAD, end));
        rest = rest.subarray(end);
      }
    });
    input.on('close', () => this.#ends.forEach(({ socket }) => socket.destroy()));
  }

  tell(id: number, message: Message): void {
    this.#send('message', id, Buffer.from(JSON.stringify(message)));
  }

  /** For a connection that was accepted, and is paused. Its bytes wait until the other side has joined it. */
  offer(id: number, socket: Socket): void {
    this.#attach(id, socket, 0);
  }

  join(id: number, socket: Socket): void {
    this.#attach(id, socket, WINDOW);
    socket.resume();
    this.#grant(id, WINDOW);
  }

  /** Gives back a connection that was offered, and that nobody has joined. */
  withdraw(id: number): Socket | undefined {
    const socket = this.#ends.get(id)?.socket;
    this.#ends.delete(id);
    return socket?.removeAllListeners('data');
  }

  refuse(id: number): void {
    this.#send('reset', id);
  }

  #attach(id: number, socket: Socket, credit: number): void {
    const end = { socket, credit };
    this.#ends.set(id, end);
    socket.on('error', () => undefined);
    socket.on('end', () => this.#send('end', id));
    socket.on('close', (hadError) => {
      if (this.#ends.delete(id) && (hadError || !socket.readableEnded)) this.#send('reset', id);
    });
    socket.pause().on('data', (chunk: Buffer) => {
      this.#send('data', id, chunk);
      if ((end.credit -= chunk.length) <= 0) socket.pause();
    });
  }

  #grant(id: number, count: number): void {
    const amount = Buffer.alloc(4);
    amount.writeUInt32BE(count);
    this.#send('credit', id, amount);
  }

  #send(kind: Kind, id: number, body: Buffer = NOTHING): void {
    const head = Buffer.alloc(HEAD);
    head.writeUInt8(KINDS.indexOf(kind));
    head.writeUInt32BE(id, 1);
    head.writeUInt32BE(body.length, 5);
    this.output.write(Buffer.concat([head, body]));
  }

  #receive(kind: Kind | undefined, id: number, body: Buffer): void {
    if (kind === 'message') return this.onMessage(id, JSON.parse(body.toString()) as Message);
    const end = this.#ends.get(id);
    if (end === undefined) return;
    const { socket } = end;
    if (kind === 'data') socket.write(body, () => this.#grant(id, body.length));
    else if (kind === 'end') socket.end();
    else if (kind === 'credit' && (end.credit += body.readUInt32BE()) > 0) socket.resume();
    else if (kind === 'reset') {
      this.#ends.delete(id);
      if (socket.connecting || socket.writableEnded) socket.destroy();
      else socket.resetAndDestroy();
    }
  }
}
