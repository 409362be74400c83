import { attribute, OURS, type Span } from '../span';
import { firstOf, isCall, isReceiving, methodOf, rpcStatusOf, statusOf } from './conventions';
import { inOneProcess, type SpanForest, type SpanNode } from './span-forest';

/** A request, with its reply if it had one. It has a span at one end or at both. */
export interface Call {
  readonly client: SpanNode | undefined;
  readonly server: SpanNode | undefined;
  /** All that describe it, the caller's first. */
  readonly spans: Span[];
  /** Whether it is a further request that one client span led to, as when a proxy tries again. */
  readonly isRepeat: boolean;
}

/** Libraries that are built on each other are not more than this many deep. */
const MOST_WRAPPERS = 4;

/** The span that was still at work on the same thing: one of its own process, or for a sidecar's, its service's. */
function wrapperOf({ enclosing, parent, span }: SpanNode): SpanNode | undefined {
  if (enclosing === undefined && parent?.part === 'client') return parent;
  if (enclosing === undefined || enclosing.part === 'server') return undefined;
  if (enclosing.part === 'consumer' && !isReceiving(enclosing.span)) return undefined;
  return span.start < enclosing.span.end || span.end <= enclosing.span.end ? enclosing : undefined;
}

function withWrappers(client: SpanNode | undefined): Span[] {
  const spans = client ? [client.span] : [];
  for (let node = client && wrapperOf(client); node?.part === 'client'; node = wrapperOf(node))
    if (spans.push(node.span) > MOST_WRAPPERS) break;
  return spans;
}

function clientOf(server: SpanNode): SpanNode | undefined {
  const { parent } = server;
  const above =
    parent?.part === 'internal' && !inOneProcess(server, parent) ? server.parent?.enclosing : parent;
  return above?.span.kind === 'client' ? above : undefined;
}

/** The calls, each at its server span, or without one at its client span. */
export function findCalls({ nodes }: SpanForest): Map<SpanNode, Call> {
  const calls = new Map<SpanNode, Call>();
  const paired = new Set<SpanNode>();
  const served = new Map<SpanNode | undefined, Call>();
  for (const server of nodes) {
    if (server.part !== 'server') continue;
    // A framework's server span may lie within that of the HTTP library.
    let call = served.get(server.enclosing);
    if (call === undefined) {
      const client = clientOf(server);
      call = {
        client,
        server,
        spans: withWrappers(client),
        isRepeat: client !== undefined && paired.has(client),
      };
      calls.set(server, call);
      if (client) paired.add(client);
    }
    call.spans.push(server.span);
    served.set(server, call);
  }

  // What a query, a publish or a call that is known already does beneath itself is no call of its own.
  const covered = new Set<SpanNode>();
  const clients = nodes.filter(({ part }) => part === 'client');
  for (const client of clients) {
    const wrapper = wrapperOf(client);
    if (wrapper && (wrapper.part !== 'client' || paired.has(wrapper) || covered.has(wrapper)))
      covered.add(client);
  }
  // Of nested client spans the innermost went over the wire, once for each try.
  const outer = new Set<SpanNode | undefined>();
  for (const client of clients.reverse()) {
    const isAlone = !paired.has(client) && !outer.has(client) && !covered.has(client) && isCall(client.span);
    if (isAlone)
      calls.set(client, { client, server: undefined, spans: withWrappers(client), isRepeat: false });
    if (isAlone || paired.has(client) || outer.has(client)) outer.add(wrapperOf(client));
  }
  return calls;
}

/** Whether its client span stands for several requests, as after a redirect or behind a proxy that tries again. */
export function sharesClient({ client, server, isRepeat }: Call): boolean {
  if (client === undefined || server === undefined) return false;
  return isRepeat || client.children.some((child) => child !== server && child.part === 'server');
}

/** Whether a reply reached the caller. */
export function isAnswered({ client, server, spans }: Call): boolean {
  const reply = firstOf(spans, (span) => attribute(span, OURS.reply));
  if (reply !== undefined) return reply !== 'none';
  if (client === undefined || statusOf(client.span) !== undefined) return true;
  const status = rpcStatusOf(client.span);
  if (status === undefined) {
    // An HTTP client that got a reply would have its status. Of others, only an error at both ends tells of one.
    const isRelayed = server?.span.error !== undefined && firstOf(spans, methodOf) === undefined;
    return client.span.error === undefined || isRelayed;
  }
  // A gRPC client makes these up itself, though a server may send them too.
  const isMadeUp = ['CANCELLED', 'DEADLINE_EXCEEDED', 'UNAVAILABLE'].includes(status);
  return !isMadeUp || (status !== 'CANCELLED' && server !== undefined && rpcStatusOf(server.span) === status);
}
