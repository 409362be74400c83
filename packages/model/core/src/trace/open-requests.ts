import type { Message } from '../messages/message';
import type { Headers } from '../messages/message-parts';

/** A request as one actor sees it. */
export interface SeenRequest {
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly headers: Headers;
  /** Left out by one who does not have all of it. */
  readonly body?: Buffer | undefined;
  /** Its host or its receiver, since a service may send one request to several partners at once. */
  readonly destination?: string | undefined;
}

export function headOf({ method, url, headers }: Message): SeenRequest {
  return { method, url, headers };
}

function keyOf({ method, url, headers }: SeenRequest): string {
  return `${method} ${url} ${String(headers.traceparent)}`;
}

/** Enough to tell apart the requests on one connection. */
function saysTheSame({ method, url, body }: SeenRequest, other: SeenRequest): boolean {
  const hasSameBody = (): boolean =>
    body === undefined || other.body === undefined || body.equals(other.body);
  return method === other.method && url === other.url && hasSameBody();
}

/** Whether two actors may have seen one request. We add no mark to its bytes, so equal requests pass for each other. */
export function isSameRequest(one: SeenRequest, other: SeenRequest): boolean {
  const { destination = other.destination } = one;
  return (
    String(one.headers.traceparent) === String(other.headers.traceparent) &&
    destination === (other.destination ?? destination) &&
    saysTheSame(one, other)
  );
}

interface Offers<Holder> {
  readonly unclaimed: { readonly request: SeenRequest; readonly holder: Holder }[];
  /** Equal requests may claim each other's offers, so all stay until the last is withdrawn. */
  standing: number;
}

/** Requests that one actor has seen and that await their replies, for the next actor on their way to recognise. */
export class OpenRequests<Holder> {
  /** By the port that a request is sent from, or else by what its head says. */
  readonly #offers = new Map<number | string, Offers<Holder>>();

  /** @param mostAlike How many unclaimed offers of equal requests to keep. */
  constructor(private readonly mostAlike = Infinity) {}

  get isEmpty(): boolean {
    return this.#offers.size === 0;
  }

  /**
   * The result withdraws the offer.
   * @param port The one that the request is sent from, if that is known.
   */
  offer(request: SeenRequest, holder: Holder, port?: number): () => void {
    const key = port ?? keyOf(request);
    const offers = this.#offers.get(key) ?? { unclaimed: [], standing: 0 };
    this.#offers.set(key, offers);
    if (offers.unclaimed.push({ request, holder }) > this.mostAlike) offers.unclaimed.shift();
    offers.standing++;
    let isWithdrawn = false;
    return () => {
      if (!isWithdrawn && --offers.standing === 0) this.#offers.delete(key);
      isWithdrawn = true;
    };
  }

  /**
   * Who offered a request that has now arrived, if anybody did. Each offer is claimed once.
   * @param port The one that it came from.
   */
  claim(request: SeenRequest, port?: number, accepts?: (holder: Holder) => boolean): Holder | undefined {
    if (this.isEmpty) return undefined;
    const take = (key: number | string, isSame: typeof isSameRequest): Holder | undefined => {
      const unclaimed = this.#offers.get(key)?.unclaimed ?? [];
      const place = unclaimed.findIndex(
        (one) => (accepts?.(one.holder) ?? true) && isSame(one.request, request),
      );
      return place < 0 ? undefined : unclaimed.splice(place, 1)[0]?.holder;
    };
    return (port === undefined ? undefined : take(port, saysTheSame)) ?? take(keyOf(request), isSameRequest);
  }
}
