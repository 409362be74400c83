import { codingNameOf, KEPT_IN_PART, storedAs, unreadPartOf, type Message } from '@rehearsal/core';
import { CALLER_HUNG_UP, SERVICE_HUNG_UP, STILL_OPEN } from '@rehearsal/exchange';
import type { WireResponse } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';

function whyNotWhole(reply: Message): string | undefined {
  const { note, raw, headers, body } = reply;
  if (note?.startsWith(KEPT_IN_PART)) return note;
  const wasHungUp = note === CALLER_HUNG_UP.note || note === SERVICE_HUNG_UP.note;
  if (wasHungUp && raw.length !== Number(headers['content-length'])) return `${note}.`;
  if (note === STILL_OPEN) return `${note}.`;
  const coding = codingNameOf(headers);
  return coding && raw.length === 0 && body === undefined && unreadPartOf(reply)
    ? `its file lacks its body, which could not be read as ${coding}. Replay the live trace, or stub this call.`
    : undefined;
}

/** A part of a reply must not be served as if it were the whole. */
export function refuseUnlessWhole(reply: Message): void {
  const reason = whyNotWhole(reply);
  if (reason) throw new UsageError(`Reply #${reply.id} cannot be replayed, since ${reason}`);
}

/** Bytes that could not be read go as they came, with their coding, since the caller may know it. */
export function withUnreadBytes(response: WireResponse, reply: Message): WireResponse {
  const coding = reply.headers['content-encoding'];
  if (!coding || !unreadPartOf(reply) || storedAs(reply)?.isBodyRedacted) return response;
  const headers = { 'content-type': reply.headers['content-type'], 'content-encoding': coding };
  return { ...response, headers: { ...response.headers, ...headers }, body: reply.raw };
}
