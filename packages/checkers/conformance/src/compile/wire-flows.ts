import type { XmlElement } from '@rehearsal/xml';
import { idOf, labelOf, mention, nameOf } from '../bpmn/bpmn-document';
import type { Flow, FlowNode } from '../bpmn/flow-graph';
import type { Place } from '../net/net';
import type { NetBuilder, Span } from '../net/net-builder';
import type { Compilation } from './compilation';

const MOST_CONDITIONS = 8;

export interface Wiring {
  readonly net: NetBuilder;
  readonly spans: ReadonlyMap<FlowNode, Span>;
  /** Where a token goes from a node that nothing follows. */
  readonly ends: readonly Place[];
  /** What a terminate event empties. It may be filled later. */
  readonly scope: ReadonlySet<Place>;
}

/** The sets of flows that a token may leave a node by. */
function waysOut({ document }: Compilation, { element, outgoing }: FlowNode): Flow[][] {
  if (outgoing.length < 2 || element.name === 'parallelGateway') return [outgoing];
  if (element.name.endsWith('Gateway')) return outgoing.map((flow) => [flow]);
  const having = (wanted: Flow['guard']): Flow[] => outgoing.filter(({ guard }) => guard === wanted);
  if (having('condition').length > MOST_CONDITIONS)
    document.unsupported(
      element,
      `more than ${MOST_CONDITIONS} conditional flows out of ${mention(element)}`,
      'Use a gateway.',
    );
  return having('condition')
    .reduce<Flow[][]>((subsets, flow) => subsets.flatMap((subset) => [subset, [...subset, flow]]), [[]])
    .map((chosen) => [...having('none'), ...(chosen.length > 0 ? chosen : having('default'))])
    .filter((flows) => flows.length > 0);
}

function noteBranches(compilation: Compilation, node: FlowNode, place: Place): void {
  compilation.choices.push({ element: node.element, place });
  for (const { element, target } of node.outgoing) {
    const label = nameOf(element) === undefined ? '' : ` [${labelOf(element)}]`;
    const name = `${labelOf(node.element)}${label} -> ${labelOf(target.element)}`;
    compilation.branches.set(element, { id: idOf(element), name, line: element.line });
  }
}

/** Joins the nodes' spans as their sequence flows and gateways say. */
export function wireFlows(compilation: Compilation, { net, spans, ends, scope }: Wiring): void {
  const arrivals = new Map<Flow, Place>();
  for (const [{ element, incoming }, { entry }] of spans) {
    const joins = element.name === 'parallelGateway' && incoming.length > 1;
    const places = incoming.map((flow) => {
      const place = joins ? net.place() : entry;
      arrivals.set(flow, place);
      return place;
    });
    if (joins) net.move(places, [entry]);
  }
  for (const [node, { exit }] of spans) {
    const ways = waysOut(compilation, node);
    if (ways.length > 1) noteBranches(compilation, node, exit);
    for (const flows of ways) {
      const elements = [node, ...flows].map(({ element }) => idOf(element));
      const outputs = flows.flatMap((flow) => arrivals.get(flow) ?? []);
      if (node.terminates) net.move([exit], [], elements, scope);
      else net.move([exit], flows.length === 0 ? ends : outputs, elements);
    }
  }
}

/** The sets of nodes that a run may begin at: any one start event, or else all that nothing leads to. */
export function waysIn(
  { document }: Compilation,
  container: XmlElement,
  nodes: readonly FlowNode[],
): FlowNode[][] {
  const starts = nodes.filter(({ element }) => element.name === 'startEvent');
  if (starts.length > 0) return starts.map((start) => [start]);
  const first = nodes.filter(
    ({ element, incoming }) => incoming.length === 0 && element.name !== 'boundaryEvent',
  );
  if (first.length === 0 && nodes.length > 0)
    document.fail(container, `${mention(container)} has nowhere to begin. Give it a start event.`);
  return [first];
}
