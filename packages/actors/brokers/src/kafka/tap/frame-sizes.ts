import { ProtocolError } from '@rehearsal/support';
import { foreignProtocol } from '@rehearsal/transport';
import type { FrameSize } from '../../taps/frame-splitter';
import { frameSize } from '../wire/frames';
import { pastLimit } from '../wire/limits';

/** The first bytes of other protocols, read as a size, are at least this. */
const UNHEARD_OF = 2 ** 28;

/** It is not quoted, since it may be a login. */
function foreign(opening: Buffer): ProtocolError {
  const name = foreignProtocol(opening) ?? 'HTTP';
  return new ProtocolError(
    name === 'TLS'
      ? 'It began a TLS handshake, but its address takes none. Have it connect without TLS (security.protocol PLAINTEXT or SASL_PLAINTEXT). Outside a choreography, you may instead give Broker a certificate that it trusts as "serverTls".'
      : `It spoke ${name}, and not Kafka's protocol.`,
  );
}

function within(limit: number, what: string, size: number | undefined): number | undefined {
  if (size !== undefined && size > limit) throw pastLimit(`${what} of ${size} bytes`, limit);
  return size;
}

/** These refuse a frame by the size that it states, before any more of it is kept. */
export function frameSizes(limit: number): { request: FrameSize; response: FrameSize } {
  let isOpening = true;
  return {
    request(bytes) {
      const size = frameSize(bytes);
      if (size === undefined) return undefined;
      if (isOpening && size >= UNHEARD_OF) throw foreign(bytes);
      isOpening = false;
      return within(limit, 'A request', size);
    },
    response: (bytes) => within(limit, "The broker's response", frameSize(bytes)),
  };
}
