import type { XmlElement } from '@rehearsal/xml';
import { flagOf, partsOf } from '../bpmn/bpmn-document';
import type { Place } from '../net/net';
import type { NetBuilder, Span } from '../net/net-builder';
import type { Compilation } from './compilation';
import { firstAct, type MessageFlow } from './message-flows';

export interface NodeSpan extends Span {
  /** Where a boundary event can take the token away. */
  readonly pauses: readonly Place[];
}

function together(net: NetBuilder, spans: readonly Span[]): Span {
  const [entry, exit] = [net.place(), net.place()];
  net.move(
    [entry],
    spans.map((span) => span.entry),
  );
  net.move(
    spans.map((span) => span.exit),
    [exit],
  );
  return { entry, exit };
}

function repeated(net: NetBuilder, span: Span, mayBeSkipped = false): Span {
  const [entry, exit] = [net.place(), net.place()];
  net.move([entry], [span.entry]);
  net.move([span.exit], [span.entry]);
  net.move([span.exit], [exit]);
  if (mayBeSkipped) net.move([entry], [exit]);
  return { entry, exit };
}

function sending(net: NetBuilder, flows: readonly MessageFlow[]): Span {
  const spans = flows.map(({ step, mailbox }) => {
    const [sent, exit] = [net.messages(step), net.place()];
    net.move([sent.exit], mailbox ? [exit, mailbox] : [exit]);
    return { entry: sent.entry, exit };
  });
  return together(net, spans);
}

/** A message from a pool that shows no process has no sending node, so it happens where it is received. */
function receiving(net: NetBuilder, node: XmlElement, flows: readonly MessageFlow[]): Span {
  const [entry, exit] = [net.place(), net.place()];
  for (const { step, mailbox } of flows) {
    const arrival = mailbox ? net.passage() : net.messages(step);
    net.move(mailbox ? [entry, mailbox] : [entry], [arrival.entry]);
    net.move([arrival.exit], [exit]);
  }
  const takesOne = flows.length === 1 || node.name === 'receiveTask' || node.name.endsWith('Event');
  return takesOne ? { entry, exit } : repeated(net, { entry, exit });
}

export function isParallelLoop(node: XmlElement): boolean {
  return partsOf(node, 'multiInstanceLoopCharacteristics').some((loop) => !flagOf(loop, 'isSequential'));
}

interface ProcessNode {
  readonly element: XmlElement;
  readonly sent: readonly MessageFlow[];
  readonly received: readonly MessageFlow[];
  /** The inside of a sub-process. */
  readonly body: Span | undefined;
  readonly interruptible: boolean;
}

/** A node of a process, with the messages that it sends and waits for. */
export function compileProcessNode(compilation: Compilation, net: NetBuilder, node: ProcessNode): NodeSpan {
  const { element, sent, received, body } = node;
  const send = sent.length > 0 ? [sending(net, sent)] : [];
  const receive = received.length > 0 ? [receiving(net, element, received)] : [];
  const inside = body ? [body] : [];
  const first = firstAct(compilation, element, sent, received);
  let phases = first === 'receive' ? [...receive, ...inside, ...send] : [...send, ...inside, ...receive];
  if (first === 'either' && !node.interruptible) phases = [together(net, phases)];
  if (isParallelLoop(element)) phases = phases.map((phase) => repeated(net, phase));

  const entry = net.place();
  const exit = phases.reduce((last, phase) => {
    net.move([last], [phase.entry]);
    return phase.exit;
  }, entry);
  // A receive task is over when its message comes; other tasks may still be at work.
  const pauses = element.name === 'receiveTask' ? [entry] : [entry, ...phases.map((phase) => phase.exit)];
  const loop = partsOf(element).find(({ name }) => name.endsWith('LoopCharacteristics'));
  if (loop && phases.length > 0 && !isParallelLoop(element))
    return { ...repeated(net, { entry, exit }, flagOf(loop, 'testBefore')), pauses };
  return { entry, exit, pauses };
}
