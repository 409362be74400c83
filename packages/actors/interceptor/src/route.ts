import { KEPT_IN_PART, type ContentReader, type Limits, type Message, type Trace } from '@rehearsal/core';
import { operationOf, WireReader, type Parties } from '@rehearsal/exchange';
import type { FaultPlan } from '@rehearsal/faults';
import { bodyTooLarge, targetAt, targetBelow } from '@rehearsal/http';
import type { Destination, Upstream } from '@rehearsal/transport';
import type { Target } from './target';

/** The way from an interceptor's callers to its target, with all that a relay needs on it. */
export class Route {
  /** The one that the interceptor listens on. */
  port = 0;
  /** Each other `host:port` by which callers are led here, in lower case. */
  readonly fixedAddresses = new Set<string>();
  #reader: WireReader | undefined;

  constructor(
    readonly target: Target,
    readonly parties: Parties,
    readonly trace: Trace,
    readonly plan: FaultPlan,
    readonly upstream: Upstream,
    readonly limits: Limits,
    /** Takes what `verify()` must complain of. */
    readonly noteRefusal: (message: Message, reason: string) => void,
  ) {}

  get reader(): WireReader {
    const { contract, endpoint } = this.target;
    if (this.#reader?.contract !== contract)
      this.#reader = new WireReader(contract, endpoint.pathname, this.limits);
    return this.#reader;
  }

  get destination(): Destination {
    const { endpoint, door } = this.target;
    return { endpoint, life: door?.life() };
  }

  /** Whether a request's body decides which path it goes to. */
  get readsToRoute(): boolean {
    return this.target.routesByPort ?? false;
  }

  /** The path and query as the target must get them. We mirror its paths, so that is nearly always as they came. */
  targetOf(url: string, request: () => Message): string {
    const { endpoint, routesByPort } = this.target;
    if (endpoint.search === '' && !routesByPort) return url;
    const below = targetBelow(endpoint.pathname, url);
    if (below === undefined || (endpoint.search !== '' && below.includes(endpoint.search.slice(1))))
      return url;
    const address = routesByPort ? URL.parse(operationOf(request())?.wire.address ?? '') : null;
    return targetAt(address?.origin === endpoint.origin ? address : endpoint, below);
  }

  /** How to record a message of whose body only the beginning is known. The cut is no fault of its sender's. */
  keptInPart(
    read: ContentReader,
    reason = bodyTooLarge(this.limits.maxBodyBytes).message,
  ): { readonly content: ContentReader; readonly note: string } {
    const unchecked = this.target.hasContract
      ? [{ path: '', message: `It could not be checked. ${reason}` }]
      : [];
    const content: ContentReader = (message) => {
      const reading = read(message);
      return reading.violations?.length ? { ...reading, violations: unchecked } : reading;
    };
    return { content, note: `${KEPT_IN_PART}. ${reason}` };
  }

  /** Why a fault that needs all of a body cannot have it. */
  whyNotWhole({ isTooLarge }: { readonly isTooLarge: boolean }): string {
    return isTooLarge ? bodyTooLarge(this.limits.maxBodyBytes).message : 'its body is still streaming.';
  }
}
