import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES } from '@rehearsal/http';

/** Where a status line has the first digit of its status. */
const STATUS_AT = 'HTTP/1.1 '.length;
const ONE = 0x31;
/** 101 is no interim reply: nothing in HTTP follows it. */
const INTERIM_HEAD = /^HTTP\/1\.\d 1(?!01)\d\d[^]*?\r?\n\r?\n/;
const HEAD_END = /\n\r?\n/;

/** `bytes` without the interim replies at their start, and whether it is known that no more of those follow. */
function withoutInterim(bytes: Buffer): [rest: Buffer, isFinal: boolean] {
  for (let rest = bytes; ;) {
    if (rest.length <= STATUS_AT) return [rest, !'HTTP/'.startsWith(rest.toString('latin1', 0, 5))];
    if (rest[STATUS_AT] !== ONE) return [rest, true];
    const text = rest.toString('latin1', 0, MAX_HEADER_BYTES);
    const head = INTERIM_HEAD.exec(text)?.[0];
    if (head === undefined)
      return [rest, !text.startsWith('HTTP/') || HEAD_END.test(text) || text.length === MAX_HEADER_BYTES];
    rest = rest.subarray(head.length);
  }
}

/**
 * Takes interim replies off a socket before its parser reads them. undici hangs up on a 100 that it did not ask for,
 * though RFC 9110 (15.2) allows one. Call the result before each request; only one may be in flight.
 */
export function skipInterimReplies(socket: Socket): () => void {
  let isBeforeReply = true;
  let held: Buffer | undefined;
  // On their way in, since to read them and put them back costs each call another tick.
  const push = socket.push.bind(socket);
  socket.push = (chunk: Buffer | null) => {
    if (!isBeforeReply || chunk === null) return push(chunk);
    const [rest, isFinal] = withoutInterim(held ? Buffer.concat([held, chunk]) : chunk);
    isBeforeReply = !isFinal;
    held = isFinal ? undefined : rest;
    return !isFinal || push(rest);
  };
  return () => (isBeforeReply = true);
}
