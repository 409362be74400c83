import { NO_BODY } from '@rehearsal/http';
import type { Inflow } from './call';

/** `whole`, or why only a part was kept. */
export type BodyEnd = 'whole' | 'too-large' | 'cut-off';

export function joinPieces(pieces: Buffer[]): Buffer {
  return pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? NO_BODY);
}

/**
 * Gathers what the peer sends, and tells once how that ended: at once if it grows past `maxBytes`. It reads to the end.
 * @param statedSize How large a body says that it is, once enough of its beginning has come.
 */
export function readBody(
  call: Inflow,
  maxBytes: number,
  done: (body: Buffer, end: BodyEnd) => void,
  statedSize?: (beginning: Buffer) => number | undefined,
): void {
  const pieces: Buffer[] = [];
  let size = 0;
  let stated = statedSize ? undefined : 0;
  let isOver = false;
  const finish = (end: BodyEnd): void => {
    if (isOver) return;
    isOver = true;
    // Let go at once, since a connection keeps its latest request, and with it these listeners.
    done(joinPieces(pieces.splice(0)), end);
  };
  const ended = (): void => finish(call.isWhole ? 'whole' : 'cut-off');
  call.body.on('data', (chunk: Buffer) => {
    size += chunk.length;
    stated ??= statedSize?.(joinPieces([...pieces, chunk]));
    if (Math.max(size, stated ?? 0) > maxBytes) finish('too-large');
    else if (!isOver) pieces.push(chunk);
  });
  call.body.on('end', ended).on('close', ended);
}
