import { OpenRequests, type SeenRequest, type Trace } from '@rehearsal/core';
import type { Exchange } from './exchange';

// A request may pass several of our actors. The one that sends it on announces it to the next one's trace, so that
// it is recorded once without a mark being added to its bytes.

interface Desk {
  readonly requests: OpenRequests<Exchange>;
  readonly ports: Set<number>;
}

const desks = new WeakMap<Trace, Desk>();

function addressed({ method, url, headers, body }: SeenRequest, host?: string): SeenRequest {
  return { method, url, headers, body, destination: String(headers.host ?? host) };
}

/** Says that a server on this port records in `trace`, until the result is called. */
export function attend(trace: Trace, port: number): () => void {
  const desk = desks.get(trace) ?? { requests: new OpenRequests(), ports: new Set() };
  desks.set(trace, desk);
  desk.ports.add(port);
  return () => void desk.ports.delete(port);
}

export function isAttendedAt(trace: Trace, port: number): boolean {
  return desks.get(trace)?.ports.has(port) ?? false;
}

/**
 * Announces a request to the servers that record in `trace`, if there are any. The result withdraws it.
 * @param way The local port of the connection that carries it, or else the host that it is sent to.
 */
export function announce(
  trace: Trace,
  request: SeenRequest,
  exchange: Exchange,
  way: number | string,
): (() => void) | undefined {
  const desk = desks.get(trace);
  if (desk === undefined || desk.ports.size === 0) return undefined;
  if (exchange.trace === trace) exchange.noteAnnounced();
  if (typeof way === 'number') return desk.requests.offer(request, exchange, way);
  return desk.requests.offer(addressed(request, way), exchange);
}

/** Whether `claim` has anything to choose from. */
export function isAnyAnnounced(trace: Trace): boolean {
  return desks.get(trace)?.requests.isEmpty === false;
}

/** The exchange under which an arriving request was announced, if it was. */
export function claim(
  trace: Trace,
  request: SeenRequest,
  connection?: { readonly remotePort?: number | undefined },
): Exchange | undefined {
  if (!isAnyAnnounced(trace)) return undefined;
  return desks.get(trace)?.requests.claim(addressed(request), connection?.remotePort);
}
