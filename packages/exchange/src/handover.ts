import type { Trace } from '@rehearsal/core';
import type { WireRequest } from '@rehearsal/http';
import type { Exchange } from './exchange';

interface Offer {
  readonly request: WireRequest;
  readonly exchange: Exchange;
}

const desks = new WeakMap<Trace, Map<string, Set<Offer>>>();

function keyOf({ method, url, headers }: WireRequest): string {
  return `${method} ${url} ${String(headers.traceparent)}`;
}

// A request may pass several of our actors. The one that sends it on announces it to the next one's trace, so that
// it is recorded once without a mark being added to its bytes.

/** Announces a request to the servers that record in `trace`. The result withdraws it. */
export function announce(trace: Trace, request: WireRequest, exchange: Exchange): () => void {
  const desk = desks.get(trace) ?? new Map<string, Set<Offer>>();
  const key = keyOf(request);
  const offers = desk.get(key) ?? new Set();
  const offer = { request, exchange };
  desks.set(trace, desk.set(key, offers.add(offer)));
  return () => {
    if (offers.delete(offer) && offers.size === 0) desk.delete(key);
  };
}

/** The exchange under which an arriving request was announced, if it was. */
export function claim(trace: Trace, request: WireRequest): Exchange | undefined {
  const desk = desks.get(trace);
  if (desk === undefined || desk.size === 0) return undefined;
  const key = keyOf(request);
  const offers = desk.get(key) ?? new Set();
  for (const offer of offers) {
    if (!offer.request.body.equals(request.body)) continue;
    offers.delete(offer);
    if (offers.size === 0) desk.delete(key);
    return offer.exchange;
  }
  return undefined;
}
