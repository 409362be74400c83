import type { XmlElement } from '@rehearsal/xml';
import { idOf, mention, partsOf } from '../bpmn/bpmn-document';
import { PROCESS_NODES } from '../bpmn/constructs';
import { readFlowGraph, type FlowNode } from '../bpmn/flow-graph';
import { multiplicityOf } from '../bpmn/multiplicity';
import type { Net, Place } from '../net/net';
import { NetBuilder, type Span } from '../net/net-builder';
import type { Compilation } from './compilation';
import { compileProcessNode, isParallelLoop, type NodeSpan } from './compile-process-node';
import { lineageOf, readMessageFlows, type MessageFlow } from './message-flows';
import { waysIn, wireFlows } from './wire-flows';

/** The pools' processes run side by side in one net, and wait for each other's messages. */
class CollaborationCompiler {
  readonly #net = new NetBuilder();
  readonly #flows: readonly MessageFlow[];

  constructor(
    private readonly compilation: Compilation,
    private readonly collaboration: XmlElement,
  ) {
    this.#flows = readMessageFlows(compilation, this.#net, collaboration);
  }

  compile(): Net {
    const net = this.#net;
    const entries = partsOf(this.collaboration, 'participant').flatMap((pool) => this.#pool(pool));
    // Nothing orders a flow between two closed pools, or says how often it happens.
    for (const { step } of this.#flows.filter(({ source, target }) => !source && !target)) {
      const [idle, { entry, exit }] = [net.place(), net.messages(step)];
      net.move([idle], [entry]);
      net.move([exit], [idle]);
      net.move([idle], []);
      entries.push(idle);
    }
    const start = net.place();
    net.move([start], entries);
    return net.build(start);
  }

  #flowsInside(container: XmlElement, side: 'source' | 'target'): MessageFlow[] {
    return this.#flows.filter((flow) => lineageOf(this.compilation, flow[side]).indexOf(container) > 0);
  }

  #hasMessages(container: XmlElement): boolean {
    return this.#flowsInside(container, 'source').length + this.#flowsInside(container, 'target').length > 0;
  }

  #pool(pool: XmlElement): Place[] {
    const { document } = this.compilation;
    const [process] = document.targets(pool, 'processRef');
    if (process === undefined || !this.#hasMessages(process)) return [];
    const scope = new Set(this.#flowsInside(process, 'target').flatMap(({ mailbox }) => mailbox ?? []));
    const entry = this.#net.place();
    for (const place of this.#net.placesOf(() => this.#body(process, entry, [], scope))) scope.add(place);
    if (multiplicityOf(document, pool) && entry.consumers.some(({ outputs }) => outputs.length > 0)) {
      const remedy = "Begin its process with a start event that another pool's task sends a message to.";
      document.unsupported(
        pool,
        `a multi-instance pool that starts by itself, as ${mention(pool)} does,`,
        remedy,
      );
    }
    return [entry];
  }

  /** It is drawn into its parent, which goes on when a token reaches its end; so there must be just one. */
  #subProcess(element: XmlElement, interruptible: boolean): Span {
    const { document } = this.compilation;
    const refuse = (trait: string): never =>
      document.unsupported(element, `${mention(element)}, which exchanges messages and has ${trait},`);
    if (interruptible) refuse('a boundary event');
    if (isParallelLoop(element)) refuse('parallel instances');
    const [entry, exit] = [this.#net.place(), this.#net.place()];
    const nodes = this.#body(element, entry, [exit], new Set());
    if (nodes.some(({ terminates }) => terminates)) refuse('a terminate event');
    const surplus = (count: number): number => Math.max(0, count - 1);
    const unjoined = nodes.reduce(
      (sum, { element: { name }, incoming, outgoing }) => {
        if (name === 'parallelGateway') return sum + surplus(outgoing.length) - surplus(incoming.length);
        return name.endsWith('Gateway')
          ? sum
          : sum + surplus(outgoing.filter(({ guard }) => guard === 'none').length);
      },
      surplus(entry.consumers[0]?.outputs.length ?? 0),
    );
    if (unjoined > 0) refuse('parallel branches that are not joined');
    return { entry, exit };
  }

  #body(container: XmlElement, entry: Place, ends: readonly Place[], scope: ReadonlySet<Place>): FlowNode[] {
    const { compilation } = this;
    const net = this.#net;
    const nodes = readFlowGraph(compilation.document, container, PROCESS_NODES);
    const hostOf = ({ element }: FlowNode): XmlElement | undefined =>
      element.name === 'boundaryEvent' ? compilation.document.target(element, 'attachedToRef') : undefined;
    const spans = new Map<FlowNode, NodeSpan>();
    const startedByMessage = new Set<FlowNode>();
    for (const node of nodes) {
      const { element } = node;
      const incoming = this.#flows.filter(({ target }) => target === element);
      // Each such message starts an instance of the process.
      const starters = element.name === 'startEvent' ? incoming.filter(({ mailbox }) => mailbox) : [];
      const received = incoming.filter((flow) => !starters.includes(flow));
      const sent = this.#flows.filter(({ source }) => source === element);
      const interruptible = nodes.some((other) => hostOf(other) === element);
      const body = this.#hasMessages(element) ? this.#subProcess(element, interruptible) : undefined;
      const span = compileProcessNode(compilation, net, { element, sent, received, body, interruptible });
      spans.set(node, span);
      for (const { mailbox } of starters) if (mailbox) net.move([mailbox], [span.exit]);
      if (starters.length > 0 && received.length === 0) startedByMessage.add(node);
    }
    for (const [node, span] of spans) {
      const host = nodes.find(({ element }) => element === hostOf(node));
      for (const pause of (host && spans.get(host)?.pauses) ?? [])
        net.move([pause], [span.entry], [idOf(node.element)]);
    }
    wireFlows(compilation, { net, spans, ends, scope });
    for (const first of waysIn(compilation, container, nodes)) {
      const entries = first.flatMap((node) =>
        startedByMessage.has(node) ? [] : (spans.get(node)?.entry ?? []),
      );
      net.move([entry], entries);
    }
    return nodes;
  }
}

export function compileCollaboration(compilation: Compilation, collaboration: XmlElement): Net {
  compilation.enter(collaboration);
  return new CollaborationCompiler(compilation, collaboration).compile();
}
