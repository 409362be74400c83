import { attribute, OURS } from '../span';
import { isReceiving, statusOf } from './conventions';
import { isAnswered, type Call } from './find-calls';
import type { Events, Publication } from './find-events';
import { inOneProcess, type SpanForest, type SpanNode } from './span-forest';

/** A span's times on the clock that its ancestors go by. */
export interface Placement {
  readonly start: number;
  readonly end: number;
  /** What is added to its own clock. */
  readonly offset: number;
  /** Whatever its process did `until` this time of its own, it did before the reply that is placed `at` that one. */
  readonly fence: { readonly until: number; readonly at: number } | undefined;
  readonly conversation: string;
}

/** When a message was sent. */
export type Moment = { readonly time: number; readonly conversation: string } & (
  | { readonly kind: 'request' | 'reply'; readonly call: Call }
  | { readonly kind: 'event'; readonly event: Publication }
);

const clamp = (time: number, least: number, most: number): number => Math.max(least, Math.min(time, most));

/** For each server span that answered with a redirect, the next one below the same client span. */
function findRedirects(calls: Iterable<Call>): Map<SpanNode, SpanNode> {
  const [followers, latest] = [new Map<SpanNode, SpanNode>(), new Map<SpanNode, SpanNode>()];
  for (const { client, server } of calls) {
    if (!client || !server) continue;
    const before = latest.get(client);
    if (before) followers.set(before, server);
    const status = statusOf(server.span) ?? 0;
    if (status >= 300 && status < 400) latest.set(client, server);
    else latest.delete(client);
  }
  return followers;
}

/** Puts messages in order: causes first, whatever the clocks say, and otherwise by time. */
export class Timeline {
  readonly moments: Moment[] = [];
  readonly #placements: (Placement | undefined)[];
  /** The consumers that wait for a sender to be placed. */
  readonly #waiting = new Map<SpanNode, SpanNode[]>();
  readonly #told = new Set<Publication>();
  /** How many senders of each consumer are known to be placed. */
  readonly #placedSenders = new Map<SpanNode, number>();
  readonly #followers: ReadonlyMap<SpanNode, SpanNode>;
  /** For the request that follows a redirect, when that was answered. */
  readonly #redirectedAt = new Map<SpanNode, number>();

  constructor(
    { nodes }: SpanForest,
    private readonly calls: ReadonlyMap<SpanNode, Call>,
    private readonly events: Events,
  ) {
    this.#followers = findRedirects(calls.values());
    this.#placements = nodes.map(() => undefined);
    for (const node of nodes) if (node.parent === undefined) this.#walk(node, false);
    // Links may run in a circle.
    for (const node of nodes) if (this.placementOf(node) === undefined) this.#walk(node, true);
    // Times never run against parentage now. Where they are equal, the walk's order stands.
    this.moments.sort((one, other) => one.time - other.time);
  }

  placementOf(node: SpanNode | undefined): Placement | undefined {
    return node && this.#placements[node.index];
  }

  #walk(first: SpanNode, isForced: boolean): void {
    const stack: (SpanNode | Moment)[] = [first];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if ('time' in next) this.moments.push(next);
      else if (!this.placementOf(next) && ((isForced && next === first) || this.#isReady(next))) {
        const placement = (this.#placements[next.index] = this.#place(next));
        const reply = this.#tell(next, placement);
        if (reply) stack.push(reply);
        for (const consumer of this.#waiting.get(next) ?? []) stack.push(consumer);
        for (const child of next.children.toReversed()) stack.push(child);
      }
    }
  }

  /** If it is not, it waits for the first of its senders that has no place yet. */
  #isReady(node: SpanNode): boolean {
    const events = this.events.consumed.get(node) ?? [];
    for (let placed = this.#placedSenders.get(node) ?? 0; placed < events.length; placed++) {
      const sender = events[placed]?.sender;
      if (sender === undefined || this.placementOf(sender)) continue;
      this.#placedSenders.set(node, placed);
      if (!this.#waiting.has(sender)) this.#waiting.set(sender, []);
      this.#waiting.get(sender)?.push(node);
      return false;
    }
    return true;
  }

  #place(node: SpanNode): Placement {
    const { span, parent } = node;
    const above = this.placementOf(parent);
    const senders = (this.events.consumed.get(node) ?? []).flatMap(
      ({ sender }) => this.placementOf(sender) ?? [],
    );
    // A consumer may begin a trace of its own. With one sender's conversation behind it, it goes on with that.
    const [{ conversation: sent } = { conversation: undefined }] = senders;
    const conversation =
      attribute(span, OURS.conversation) ??
      (senders.every((one) => one.conversation === sent) ? sent : undefined) ??
      above?.conversation ??
      span.traceId;
    const local = inOneProcess(node, parent) ? above : undefined;
    const call = this.calls.get(node);
    const least = senders.reduce((latest, { start }) => Math.max(latest, start), above?.start ?? -Infinity);
    if (call?.server) return this.#placeServer(call, call.server, least, local?.offset ?? 0, conversation);

    const isMoved = !local || senders.length > 0;
    // The wait for an event begins before that is sent.
    const anchor = node.part === 'consumer' && isReceiving(span) ? span.end : span.start;
    const offset = Math.max(local?.offset ?? 0, isMoved ? least - anchor : -Infinity);
    const fence = isMoved ? undefined : local.fence;
    const place = (time: number): number =>
      clamp(time + offset, least, fence && time <= fence.until ? fence.at : Infinity);
    return { start: place(span.start), end: place(span.end), offset, fence, conversation };
  }

  /** A server span that does not lie within its client's is moved there. */
  #placeServer(
    call: Call,
    server: SpanNode,
    earliest: number,
    inherited: number,
    conversation: string,
  ): Placement {
    const least = Math.max(earliest, this.#redirectedAt.get(server) ?? -Infinity);
    const follower = this.#followers.get(server);
    // A server span may end well after its reply has left, and the caller has acted on it.
    const until = inOneProcess(server, follower) ? follower.span.start : Infinity;
    const span = until < server.span.end ? { ...server.span, end: until } : server.span;
    const client = isAnswered(call) ? this.placementOf(call.client) : undefined;
    const most = client?.end ?? Infinity;
    const fits = span.start + inherited >= least && span.end + inherited <= most;
    const spare = client ? Math.max(0, most - least - (span.end - span.start)) : 0;
    const offset = fits ? inherited : least + Math.floor(spare / 2) - span.start;
    const [start, end] = [clamp(span.start + offset, least, most), clamp(span.end + offset, least, most)];
    if (follower) this.#redirectedAt.set(follower, end);
    return { start, end, offset, fence: { until: span.end + span.slack, at: end }, conversation };
  }

  /** Adds what the span begins with. Gives the reply that it ends with. */
  #tell(node: SpanNode, { start, end, conversation }: Placement): Moment | undefined {
    const published = this.events.published.get(node);
    if (published) this.moments.push({ kind: 'event', event: published, time: start, conversation });
    for (const event of this.events.consumed.get(node) ?? []) {
      if (event.sender?.part === 'producer' || this.#told.has(event)) continue;
      this.#told.add(event);
      const own = this.placementOf(event.sender)?.conversation ?? conversation;
      this.moments.push({ kind: 'event', event, time: start, conversation: own });
    }
    const call = this.calls.get(node);
    if (call === undefined) return undefined;
    const sent = call.isRepeat ? start : (this.placementOf(call.client)?.start ?? start);
    this.moments.push({ kind: 'request', call, time: sent, conversation });
    return isAnswered(call) ? { kind: 'reply', call, time: end, conversation } : undefined;
  }
}
