import { attributeOf, type XmlElement } from '@rehearsal/xml';
import { flagOf, mention, partsOf, type BpmnDocument } from './bpmn-document';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const CONTROL = `startEvent endEvent intermediateCatchEvent intermediateThrowEvent
  exclusiveGateway eventBasedGateway parallelGateway`;

export const CHOREOGRAPHY_NODES = words(`${CONTROL} choreographyTask subChoreography callChoreography`);

export const PROCESS_NODES = words(`${CONTROL} boundaryEvent subProcess callActivity
  task sendTask receiveTask serviceTask userTask manualTask scriptTask businessRuleTask`);

/** What has no bearing on the order of messages, or is read along with its owner. */
const NOT_NODES = words(`sequenceFlow incoming outgoing participant participantRef messageFlow
  standardLoopCharacteristics multiInstanceLoopCharacteristics documentation extensionElements textAnnotation
  association group categoryValueRef laneSet auditing monitoring property supports supportedInterfaceRef
  ioSpecification ioBinding dataObject dataObjectReference dataStoreReference dataInputAssociation
  dataOutputAssociation resourceRole performer humanPerformer potentialOwner correlationKey
  correlationSubscription participantAssociation messageFlowAssociation conversationAssociation conversation
  subConversation callConversation conversationLink choreographyRef`);

/** A trace cannot show time passing or a condition coming true, so such an event may occur at any moment. */
const TRIGGERS: Readonly<Record<string, ReadonlySet<string>>> = {
  startEvent: words('message timer conditional signal'),
  intermediateCatchEvent: words('message timer conditional link'),
  intermediateThrowEvent: words('message link'),
  boundaryEvent: words('message timer conditional error'),
  endEvent: words('message terminate'),
};

const REMEDIES: Readonly<Record<string, string>> = {
  inclusiveGateway: 'Draw it as a parallel gateway with an exclusive gateway on each branch.',
  complexGateway: 'Draw it with exclusive and parallel gateways.',
};

export function eventDefinitionsOf(document: BpmnDocument, event: XmlElement): XmlElement[] {
  const inline = partsOf(event).filter(({ name }) => name.endsWith('EventDefinition'));
  return [...inline, ...document.targets(event, 'eventDefinitionRef')];
}

function checkTriggers(document: BpmnDocument, event: XmlElement): void {
  // With nothing around it to catch the error, the process just ends.
  const endsProcess = event.name === 'endEvent' && document.parentOf(event)?.name === 'process';
  for (const { name } of eventDefinitionsOf(document, event)) {
    const trigger = name.replace('EventDefinition', '');
    if (!TRIGGERS[event.name]?.has(trigger) && !(endsProcess && trigger === 'error'))
      document.unsupported(event, `the ${name} of ${mention(event)}`);
  }
}

function unsupportedTrait(node: XmlElement): string | undefined {
  if (attributeOf(node, 'eventGatewayType') === 'Parallel') return 'eventGatewayType="Parallel"';
  if (flagOf(node, 'cancelActivity') === false) return 'cancelActivity="false"';
  const quantity = ['startQuantity', 'completionQuantity'].find(
    (name) => Number(attributeOf(node, name)) > 1,
  );
  if (quantity !== undefined) return `a ${quantity} above 1`;
  return ['triggeredByEvent', 'isForCompensation', 'parallelMultiple'].find((name) => flagOf(node, name));
}

/** The flow nodes of a choreography or a process. Fails on the first whose meaning would be lost. */
export function supportedNodes(
  document: BpmnDocument,
  container: XmlElement,
  supported: ReadonlySet<string>,
): XmlElement[] {
  const nodes = partsOf(container).filter(({ name }) => !NOT_NODES.has(name));
  for (const node of nodes) {
    if (!supported.has(node.name)) document.unsupported(node, mention(node), REMEDIES[node.name]);
    const trait = unsupportedTrait(node);
    if (trait !== undefined) document.unsupported(node, `${trait} on ${mention(node)}`);
    checkTriggers(document, node);
  }
  return nodes;
}
