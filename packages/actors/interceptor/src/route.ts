import type { Limits, Trace } from '@rehearsal/core';
import { WireReader, type Parties } from '@rehearsal/exchange';
import type { FaultPlan } from '@rehearsal/faults';
import { targetAt, targetBelow, type WireRequest } from '@rehearsal/http';
import type { Forwarder } from './forwarder';
import type { Target } from './target';

/** The way from an interceptor's callers to its target, with all that a relay needs on it. */
export class Route {
  #reader: WireReader | undefined;

  constructor(
    readonly target: Target,
    readonly parties: Parties,
    readonly trace: Trace,
    readonly plan: FaultPlan,
    readonly forwarder: Forwarder,
    readonly limits: Limits,
  ) {}

  get reader(): WireReader {
    const { contract, endpoint } = this.target;
    if (this.#reader?.contract !== contract)
      this.#reader = new WireReader(contract, endpoint.pathname, this.limits);
    return this.#reader;
  }

  /** The request as the target must get it. We mirror its paths, so that is nearly always as it came. */
  addressed(request: WireRequest): WireRequest {
    const { endpoint, routesByPort } = this.target;
    if (endpoint.search === '' && !routesByPort) return request;
    const below = targetBelow(endpoint.pathname, request.url);
    if (below === undefined || (endpoint.search !== '' && below.includes(endpoint.search.slice(1))))
      return request;
    const address = routesByPort
      ? URL.parse(this.reader.readRequest(request).matched?.wire.address ?? '')
      : null;
    return { ...request, url: targetAt(address?.origin === endpoint.origin ? address : endpoint, below) };
  }
}
