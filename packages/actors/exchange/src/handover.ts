import type { Socket } from 'node:net';
import type { Trace } from '@rehearsal/core';
import type { WireRequest } from '@rehearsal/http';
import type { Exchange } from './exchange';

// A request may pass several of our actors. The one that sends it on announces it to the next one's trace, so that
// it is recorded once without a mark being added to its bytes.

interface Offers {
  readonly unclaimed: { readonly body: Buffer; readonly exchange: Exchange }[];
  /** Equal requests may claim each other's offers, so all stay until the last is withdrawn. */
  standing: number;
}

/** By the port that a request is sent from, or else by what its head says. */
type Key = number | string;

interface Desk {
  readonly offers: Map<Key, Offers>;
  readonly ports: Set<number>;
}

const desks = new WeakMap<Trace, Desk>();

// With the host, since a service may send one request to several partners at once.
function keyOf({ method, url, headers }: WireRequest, host?: string): string {
  return `${String(headers.host ?? host)} ${method} ${url} ${String(headers.traceparent)}`;
}

/** Says that a server on this port records in `trace`, until the result is called. */
export function attend(trace: Trace, port: number): () => void {
  const desk = desks.get(trace) ?? { offers: new Map(), ports: new Set() };
  desks.set(trace, desk);
  desk.ports.add(port);
  return () => void desk.ports.delete(port);
}

export function isAttendedAt(trace: Trace, port: number): boolean {
  return desks.get(trace)?.ports.has(port) ?? false;
}

/**
 * Announces a request to the servers that record in `trace`, if there are any. The result withdraws it.
 * @param way The connection that carries it, or else the host that it is sent to.
 */
export function announce(
  trace: Trace,
  request: WireRequest,
  exchange: Exchange,
  way: Socket | string,
): (() => void) | undefined {
  const desk = desks.get(trace);
  if (desk === undefined || desk.ports.size === 0) return undefined;
  const key = typeof way === 'string' ? keyOf(request, way) : (way.localPort ?? -1);
  const offers = desk.offers.get(key) ?? { unclaimed: [], standing: 0 };
  desk.offers.set(key, offers);
  offers.unclaimed.push({ body: request.body, exchange });
  offers.standing++;
  let isWithdrawn = false;
  return () => {
    if (!isWithdrawn && --offers.standing === 0) desk.offers.delete(key);
    isWithdrawn = true;
  };
}

function take(offers: Offers | undefined, { body }: WireRequest): Exchange | undefined {
  const index = offers?.unclaimed.findIndex((offer) => offer.body.equals(body)) ?? -1;
  return index < 0 ? undefined : offers?.unclaimed.splice(index, 1)[0]?.exchange;
}

/** The exchange under which an arriving request was announced, if it was. */
export function claim(trace: Trace, request: WireRequest, connection?: { readonly remotePort?: number | undefined }): Exchange | undefined {
  const offers = desks.get(trace)?.offers;
  if (offers === undefined || offers.size === 0) return undefined;
  return take(offers.get(connection?.remotePort ?? 0), request) ?? take(offers.get(keyOf(request)), request);
}
