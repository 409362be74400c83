import { OUR_MARK } from '@rehearsal/core';
import type { Span, SpanName } from '../span';
import { partOf, type Part } from './conventions';

export interface SpanNode {
  readonly span: Span;
  readonly part: Part;
  parent: SpanNode | undefined;
  /** In the order in which they began. */
  readonly children: SpanNode[];
  /** Its nearest ancestor in its own process that is not internal. */
  enclosing: SpanNode | undefined;
  /** Its place in the forest's `nodes`. */
  index: number;
}

/** Whether the id is that of a call by one of our clients, which send no spans. */
export function isOurCall(spanId: string | undefined): boolean {
  return spanId?.startsWith(OUR_MARK) ?? false;
}

export function inOneProcess(one: SpanNode, other: SpanNode | undefined): other is SpanNode {
  return one.span.origin.process === other?.span.origin.process;
}

/** The last key only makes the result the same for spans in any order. */
function byStart({ span: one }: SpanNode, { span: other }: SpanNode): number {
  return one.start - other.start || one.end - other.end || (one.id < other.id ? -1 : 1);
}

function nodeOf(span: Span): SpanNode {
  return { span, part: partOf(span), parent: undefined, children: [], enclosing: undefined, index: -1 };
}

/** Spans by parentage, each once. Nothing here recurses, since a chain may be as long as the trace. */
export class SpanForest {
  /** Each comes after its parent. */
  readonly nodes: SpanNode[] = [];
  readonly #traces = new Map<string, Map<string, SpanNode>>();

  constructor(spans: Iterable<Span>) {
    const all: SpanNode[] = [];
    for (const span of spans) this.#add(span, all);
    for (const node of all) {
      const { traceId, parentId } = node.span;
      node.parent ??= parentId === undefined ? undefined : this.find({ traceId, id: parentId });
      node.parent?.children.push(node);
    }
    for (const root of all.filter(({ parent }) => parent === undefined).sort(byStart)) this.#walk(root);
    for (const node of all.filter(({ index }) => index < 0).sort(byStart))
      if (node.index < 0) this.#walk(this.#cutCycleAbove(node));
  }

  find({ traceId, id }: SpanName): SpanNode | undefined {
    return this.#traces.get(traceId)?.get(id);
  }

  #add(span: Span, all: SpanNode[]): void {
    let trace = this.#traces.get(span.traceId);
    if (trace === undefined) this.#traces.set(span.traceId, (trace = new Map<string, SpanNode>()));
    const known = trace.get(span.id);
    const node = nodeOf(span);
    if (known === undefined) trace.set(span.id, node);
    else {
      // Zipkin gives both ends of a call one id. Any other span with a known id was delivered twice.
      const [client, server] = span.kind === 'client' ? [node, known] : [known, node];
      if (client.span.kind !== 'client' || server.span.kind !== 'server' || server.parent) return;
      server.parent = client;
      trace.set(span.id, server);
    }
    all.push(node);
  }

  #walk(root: SpanNode): void {
    for (let stack = [root], node = stack.pop(); node; node = stack.pop()) {
      const { parent } = node;
      node.index = this.nodes.push(node) - 1;
      if (inOneProcess(node, parent)) node.enclosing = parent.part === 'internal' ? parent.enclosing : parent;
      for (const child of node.children.sort(byStart).toReversed()) stack.push(child);
    }
  }

  #cutCycleAbove(start: SpanNode): SpanNode {
    const seen = new Set<SpanNode>();
    let node = start;
    for (; !seen.has(node) && node.parent; node = node.parent) seen.add(node);
    node.parent?.children.splice(node.parent.children.indexOf(node), 1);
    node.parent = undefined;
    return node;
  }
}
