import type { Direction } from '../direction';
import type { Reading, WriteOptions } from './reading';

/**
 * The binding of a call whose bodies are messages behind their lengths, and whose reply ends with a status, as in gRPC.
 * On a side that streams, each message is a frame, and the request or the reply itself has no body.
 */
export interface FramedWire {
  readonly streams: Readonly<Record<Direction, boolean>>;
  /** False if no contract describes the call. Then its messages are bytes, and either side may turn out to stream. */
  readonly isDescribed: boolean;
  /** @param payload Uncompressed, and without its length. */
  readFrame(direction: Direction, payload: Buffer): Reading;
  /** Gives such a payload. Throws `ValidationError`. */
  writeFrame(direction: Direction, value: unknown, options?: Pick<WriteOptions, 'validate'>): Buffer;
}
