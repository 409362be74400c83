import type { XmlElement } from '@rehearsal/xml';
import { mention, nameOf, partsOf, type BpmnDocument } from './bpmn-document';
import { eventDefinitionsOf, supportedNodes } from './constructs';

export interface Flow {
  readonly element: XmlElement;
  readonly target: FlowNode;
  readonly guard: 'none' | 'condition' | 'default';
}

export interface FlowNode {
  readonly element: XmlElement;
  readonly incoming: Flow[];
  readonly outgoing: Flow[];
  readonly terminates: boolean;
}

function linkNameOf(document: BpmnDocument, { element }: FlowNode, type: string): string | undefined {
  if (element.name !== type) return undefined;
  const link = eventDefinitionsOf(document, element).find(({ name }) => name === 'linkEventDefinition');
  return link && (nameOf(link) ?? nameOf(element) ?? '');
}

function connect(source: FlowNode, flow: Flow): void {
  source.outgoing.push(flow);
  flow.target.incoming.push(flow);
}

function connectLinks(document: BpmnDocument, nodes: readonly FlowNode[]): void {
  for (const source of nodes) {
    const name = linkNameOf(document, source, 'intermediateThrowEvent');
    if (name === undefined) continue;
    const target =
      nodes.find((node) => linkNameOf(document, node, 'intermediateCatchEvent') === name) ??
      document.fail(source.element, `no event catches the link "${name}".`);
    connect(source, { element: source.element, target, guard: 'none' });
  }
}

/** The nodes directly inside a choreography or a process, joined by their sequence flows. */
export function readFlowGraph(
  document: BpmnDocument,
  container: XmlElement,
  supported: ReadonlySet<string>,
): FlowNode[] {
  const nodes = new Map<XmlElement, FlowNode>();
  for (const element of supportedNodes(document, container, supported)) {
    const terminates = eventDefinitionsOf(document, element).some(
      ({ name }) => name === 'terminateEventDefinition',
    );
    nodes.set(element, { element, incoming: [], outgoing: [], terminates });
  }
  for (const element of partsOf(container, 'sequenceFlow')) {
    const end = (side: string): FlowNode =>
      nodes.get(document.target(element, side)) ??
      document.fail(element, `the ${side} of ${mention(element)} is not a node of ${mention(container)}.`);
    const source = end('sourceRef');
    const isDefault = document.targets(source.element, 'default').includes(element);
    const hasCondition = partsOf(element, 'conditionExpression').length > 0;
    const guard = isDefault ? 'default' : hasCondition ? 'condition' : 'none';
    connect(source, { element, target: end('targetRef'), guard });
  }
  connectLinks(document, [...nodes.values()]);
  return [...nodes.values()];
}
