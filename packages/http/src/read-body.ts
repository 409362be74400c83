import type { IncomingMessage } from 'node:http';
import { NO_BODY } from './wire';

/** `whole`, or why only a part was kept. */
export type BodyEnd = 'whole' | 'too-large' | 'cut-off';

/** Gathers a message's body, keeping at most `maxBytes`. It always reads to the end, so that the sender can finish. */
export function readBody(
  incoming: IncomingMessage,
  maxBytes: number,
  done: (body: Buffer, end: BodyEnd) => void,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  let isOver = false;
  const finish = (): void => {
    if (isOver) return;
    isOver = true;
    const body = chunks.length > 1 ? Buffer.concat(chunks) : (chunks[0] ?? NO_BODY);
    done(body, !incoming.complete ? 'cut-off' : size > maxBytes ? 'too-large' : 'whole');
  };
  incoming.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  });
  incoming.on('end', finish);
  incoming.on('error', finish);
}
