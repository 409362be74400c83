import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES, NO_BODY } from '@rehearsal/http';

/** Reads a socket piece by piece, and leaves the rest in it. Rejects if the peer stops short. */
export class Reader {
  constructor(private readonly socket: Socket) {}

  /** What has come, up to a limit. */
  async some(most = Infinity): Promise<Buffer> {
    const { socket } = this;
    for (;;) {
      const chunk = socket.read(Math.min(most, socket.readableLength) || undefined) as Buffer | null;
      if (chunk) return chunk;
      if (socket.readableEnded || socket.destroyed) throw new Error('The connection has ended.');
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          socket.off('readable', wake).off('end', wake).off('close', wake);
          resolve();
        };
        socket.on('readable', wake).on('end', wake).on('close', wake);
      });
    }
  }

  async exactly(count: number): Promise<Buffer> {
    let bytes = NO_BODY;
    while (bytes.length < count) bytes = Buffer.concat([bytes, await this.some(count - bytes.length)]);
    return bytes;
  }

  /** The text up to and with `end`. Each character stands for one byte. */
  async through(end: string): Promise<string> {
    let text = '';
    while (text.length <= MAX_HEADER_BYTES) {
      const searched = Math.max(0, text.length - end.length);
      text += (await this.some(4096)).toString('latin1');
      const found = text.indexOf(end, searched);
      if (found < 0) continue;
      this.socket.unshift(Buffer.from(text.slice(found + end.length), 'latin1'));
      return text.slice(0, found + end.length);
    }
    throw new Error('The head is too large.');
  }
}
