import { SaslHandshake } from '../wire/apis/login';
import { Reader } from '../wire/bytes';
import type { RequestHead } from '../wire/frames';

/** A size, a key, a version, a correlation id and the length of a client's id. */
const SHORTEST_REQUEST = 14;

/** After version 0 of the SASL handshake, tokens go both ways with only a size before them. None is read. */
export class BareLogin {
  #stage: 'none' | 'agreed' | 'under way' = 'none';
  #unanswered = 0;

  noteResponse({ key, version }: RequestHead, frame: Buffer): void {
    // The last token of Kerberos gets no answer.
    this.#unanswered = 0;
    if (key === SaslHandshake.key && version === 0 && new Reader(frame, 8).integer(2) === 0)
      this.#stage = 'agreed';
  }

  /** Nothing marks the last one. But only a first token, that of PLAIN, begins with a zero as requests do. */
  takesFromService(frame: Buffer): boolean {
    if (this.#stage === 'none') return false;
    const isToken = this.#stage === 'agreed' || frame.length < SHORTEST_REQUEST || frame[4] !== 0;
    this.#stage = isToken ? 'under way' : 'none';
    if (isToken) this.#unanswered++;
    return isToken;
  }

  /** @param awaited The request that the broker would answer next, if any. */
  takesFromBroker(frame: Buffer, awaited: RequestHead | undefined): boolean {
    if (this.#unanswered === 0) return false;
    if (frame.length >= 8 && frame.readInt32BE(4) === awaited?.correlationId) return false;
    this.#unanswered--;
    return true;
  }
}
