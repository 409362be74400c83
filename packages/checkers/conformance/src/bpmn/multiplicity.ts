import { attributeOf, type XmlElement } from '@rehearsal/xml';
import { mention, partsOf, type BpmnDocument } from './bpmn-document';

export interface Multiplicity {
  readonly least: number;
  readonly most: number;
}

/** How many instances a participant has; undefined if it has one. */
export function multiplicityOf(document: BpmnDocument, participant: XmlElement): Multiplicity | undefined {
  const [element] = partsOf(participant, 'participantMultiplicity');
  if (element === undefined) return undefined;
  const bound = (name: string, otherwise: number): number => {
    const text = attributeOf(element, name)?.trim();
    if (text === undefined || text === '-1') return otherwise;
    if (/^\d+$/.test(text)) return Number(text);
    return document.fail(element, `the ${name} of ${mention(participant)} is "${text}", not a whole number.`);
  };
  // The schema's default maximum is 1, but modellers write an empty element to mean "several".
  const [least, most] = [Math.max(1, bound('minimum', 1)), bound('maximum', Infinity)];
  if (most <= 1) return undefined;
  if (least > most) document.fail(element, `${mention(participant)} has a minimum above its maximum.`);
  return { least, most };
}
