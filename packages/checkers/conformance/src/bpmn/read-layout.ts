import { attributeOf, childElements, textOf, type XmlElement } from '@rehearsal/xml';
import type { Bounds, Drawn, Layout, LayoutEdge, LayoutShape, Point } from '../layout';
import { flagOf, idOf, labelOf, nameOf, partsOf, type BpmnDocument } from './bpmn-document';

function childrenNamed(element: XmlElement | undefined, name: string): XmlElement[] {
  return element ? childElements(element).filter((child) => child.name === name) : [];
}

function numberOf(element: XmlElement, name: string): number {
  const number = Number(attributeOf(element, name));
  return Number.isFinite(number) ? number : 0;
}

function pointOf(element: XmlElement): Point {
  return { x: numberOf(element, 'x'), y: numberOf(element, 'y') };
}

function boundsOf(owner: XmlElement | undefined): Bounds | undefined {
  const [box] = childrenNamed(owner, 'Bounds');
  return box && { ...pointOf(box), width: numberOf(box, 'width'), height: numberOf(box, 'height') };
}

function drawnAs(drawing: XmlElement, element: XmlElement): Drawn {
  const name = nameOf(element) ?? partsOf(element, 'text').map(textOf)[0];
  const label = boundsOf(childrenNamed(drawing, 'BPMNLabel')[0]);
  return { id: idOf(element), type: element.name, name, label };
}

function toShape(drawing: XmlElement, element: XmlElement | undefined): LayoutShape[] {
  const bounds = boundsOf(drawing);
  if (element === undefined || bounds === undefined) return [];
  const loop = attributeOf(element, 'loopType');
  const [multiplicity] = partsOf(element, 'participantMultiplicity');
  const traits = {
    loop: loop === 'None' ? undefined : loop,
    multiple: multiplicity !== undefined && attributeOf(multiplicity, 'maximum') !== '1',
    expanded: flagOf(drawing, 'isExpanded') ?? false,
    band: attributeOf(drawing, 'participantBandKind'),
  };
  return [{ ...drawnAs(drawing, element), ...bounds, ...traits }];
}

function toEdge(drawing: XmlElement, element: XmlElement | undefined): LayoutEdge[] {
  const points = childrenNamed(drawing, 'waypoint').map(pointOf);
  return element ? [{ ...drawnAs(drawing, element), points }] : [];
}

/** The drawings of these diagrams. A file need not have any. */
export function readLayout(document: BpmnDocument, diagrams: readonly XmlElement[]): Layout[] {
  const subjectOf = (drawing: XmlElement): XmlElement | undefined =>
    document.find(attributeOf(drawing, 'bpmnElement') ?? '');
  return childrenNamed(document.root, 'BPMNDiagram')
    .flatMap((drawing) => childrenNamed(drawing, 'BPMNPlane'))
    .flatMap((plane) => {
      const subject = subjectOf(plane) ?? diagrams[0];
      if (subject === undefined || !diagrams.includes(subject)) return [];
      const shapes = childrenNamed(plane, 'BPMNShape')
        .flatMap((shape) => toShape(shape, subjectOf(shape)))
        .sort((one, other) => other.width * other.height - one.width * one.height);
      const edges = childrenNamed(plane, 'BPMNEdge').flatMap((edge) => toEdge(edge, subjectOf(edge)));
      return [{ diagram: labelOf(subject), shapes, edges }];
    });
}
