import { attribute, OURS, type SpanName } from '../span';
import { isReceiving, topicOf } from './conventions';
import { inOneProcess, type SpanForest, type SpanNode } from './span-forest';

/** One publish, and those who got it. */
export interface Publication {
  /** The span that sent it, which may be missing. */
  readonly name: SpanName;
  /** That span if it is there. Where a service passes its context on by hand, it is no producer. */
  readonly sender: SpanNode | undefined;
  /** Whether a consumer named the sender's span, so that it should be there. */
  readonly isNamed: boolean;
  consumers: SpanNode[];
}

export interface Events {
  /** At each producer span that stands for an event. */
  readonly published: Map<SpanNode, Publication>;
  /** At each consumer span. A batch has several. */
  readonly consumed: Map<SpanNode, readonly Publication[]>;
}

/** For each producer span that only wraps or sends what other producer spans stand for, those others. */
function findWrappers(forest: SpanForest): Map<SpanNode, SpanNode[]> {
  const wrapped = new Map<SpanNode, SpanNode[]>();
  for (const node of forest.nodes) {
    if (node.part !== 'producer') continue;
    const { enclosing: outer, span } = node;
    const created = span.links
      .flatMap((link) => forest.find(link) ?? [])
      .filter((one) => one.part === 'producer' && inOneProcess(node, one))
      .filter(
        (one) =>
          span.kind === 'client' ||
          attribute(one.span, 'messaging.operation.type', 'messaging.operation') === 'create',
      );
    if (created.length > 0) wrapped.set(node, created);
    else if (outer?.part === 'producer' && (span.start < outer.span.end || span.end <= outer.span.end)) {
      if (!wrapped.has(outer)) wrapped.set(outer, []);
      wrapped.get(outer)?.push(node);
    }
  }
  return wrapped;
}

/** Receiving an event and processing it are one delivery. To process it twice is two. */
function deliveriesAmong(consumers: readonly SpanNode[]): SpanNode[] {
  if (consumers.length < 2) return [...consumers];
  const all = new Set<SpanNode | undefined>(consumers);
  const processing = consumers.filter(({ span }) => !isReceiving(span));
  const busy = new Set(processing.map(({ span }) => span.origin.process));
  return consumers.filter(({ span, enclosing }) =>
    isReceiving(span)
      ? !busy.has(span.origin.process)
      : !enclosing || !all.has(enclosing) || isReceiving(enclosing.span),
  );
}

class EventFinder implements Events {
  readonly published = new Map<SpanNode, Publication>();
  readonly consumed = new Map<SpanNode, readonly Publication[]>();
  /** The events that have no producer span, by what their consumers name in its place. */
  readonly #unpublished = new Map<string, Publication>();
  readonly #wrapped: Map<SpanNode, SpanNode[]>;

  constructor(private readonly forest: SpanForest) {
    this.#wrapped = findWrappers(forest);
    for (const sender of forest.nodes) {
      if (sender.part === 'producer' && !this.#wrapped.has(sender))
        this.published.set(sender, { name: sender.span, sender, isNamed: true, consumers: [] });
    }
    const all = new Set<Publication>();
    for (const consumer of forest.nodes.filter(({ part }) => part === 'consumer')) {
      const events = [...new Set(this.#eventsOf(consumer))];
      this.consumed.set(consumer, events);
      for (const event of events) all.add(event);
      for (const event of events) event.consumers.push(consumer);
    }
    for (const event of all) event.consumers = deliveriesAmong(event.consumers);
  }

  #eventsOf(consumer: SpanNode): readonly Publication[] {
    const { span, parent, enclosing } = consumer;
    const linked = span.links.flatMap((link) => this.#eventsAt(link, consumer));
    const ofParent = parent?.part === 'producer' ? this.#eventsAt(parent.span, consumer) : [];
    if (ofParent.length > 0) return [...ofParent, ...linked.filter(({ sender }) => sender)];
    if (linked.length > 0) return linked;
    const inherited = enclosing && this.consumed.get(enclosing);
    // Of a batch, it is not known which this one is, and the span above stands for them all.
    if (inherited?.length) return inherited.length === 1 ? inherited : [];
    if (span.parentId !== undefined && !inOneProcess(consumer, parent))
      return [this.#withoutProducer({ traceId: span.traceId, id: span.parentId }, consumer, true)];
    // A poll may have brought nothing, and what it did bring has spans of its own.
    const isEmptyPoll =
      isReceiving(span) && attribute(span, 'messaging.message.id', OURS.outcome) === undefined;
    const hasWork = consumer.children.some(({ part }) => part === 'consumer');
    return isEmptyPoll || hasWork ? [] : [this.#withoutProducer(span, consumer, false)];
  }

  #eventsAt(name: SpanName, consumer: SpanNode): Publication[] {
    const node = this.forest.find(name);
    if (node?.part !== 'producer')
      return inOneProcess(consumer, node) ? [] : [this.#withoutProducer(name, consumer, true)];
    const producers = new Set([node]);
    for (const producer of producers)
      for (const inner of this.#wrapped.get(producer) ?? []) producers.add(inner);
    const events = [...producers].flatMap((producer) => this.published.get(producer) ?? []);
    const ofTopic = events.filter(({ sender }) => sender && topicOf(sender.span) === topicOf(consumer.span));
    return ofTopic.length > 0 ? ofTopic : events;
  }

  #withoutProducer(name: SpanName, { span }: SpanNode, isNamed: boolean): Publication {
    const sender = isNamed ? this.forest.find(name) : undefined;
    // A span that is no producer may have sent any number of events.
    const key = [name.traceId, name.id, sender && topicOf(span)].join(' ');
    const event = this.#unpublished.get(key) ?? { name, sender, isNamed, consumers: [] };
    this.#unpublished.set(key, event);
    return event;
  }
}

export function findEvents(forest: SpanForest): Events {
  return new EventFinder(forest);
}
