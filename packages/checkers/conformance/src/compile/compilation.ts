import type { XmlElement } from '@rehearsal/xml';
import { idOf, labelOf, mention, nameOf, partsOf, type BpmnDocument } from '../bpmn/bpmn-document';
import type { Interaction } from '../interaction';
import { nameKey } from '../names';
import type { Net, Place, Step } from '../net/net';
import type { NameMapping } from './name-mapping';
import { forReplies, type TaskMapping } from './task-pattern';

/** One way out of a gateway, or of anything else that has a choice. */
export interface Branch {
  /** The sequence flow's id. */
  readonly id: string;
  /** Says where it leaves from and where it goes. */
  readonly name: string;
  readonly line: number;
}

export interface Choice {
  readonly element: XmlElement;
  readonly place: Place;
}

export interface Diagram {
  readonly element: XmlElement;
  readonly net: Net;
}

interface StepOutline extends Partial<Pick<Step, 'half' | 'binders'>> {
  readonly interaction: Interaction;
  readonly from: XmlElement;
  readonly to: XmlElement;
  /** The elements whose names it goes by, best first. */
  readonly namesakes: readonly XmlElement[];
  /** For a return: the operation of its call. */
  readonly operation?: string;
}

/** What is gathered while the diagrams of one file become nets. */
export class Compilation {
  /** The diagrams that were read, called ones included. */
  readonly sources = new Set<XmlElement>();
  readonly participants = new Set<string>();
  /** The roles by their keys. */
  readonly roles = new Map<string, string>();
  /** What the file calls each role. */
  readonly participantOf = new Map<string, string>();
  readonly interactions = new Map<XmlElement, Interaction>();
  readonly branches = new Map<XmlElement, Branch>();
  readonly choices: Choice[] = [];
  readonly steps: Step[] = [];

  constructor(
    readonly document: BpmnDocument,
    private readonly roleMapping: NameMapping<string>,
    private readonly operationMapping: NameMapping<TaskMapping>,
  ) {}

  enter(diagram: XmlElement): void {
    this.sources.add(diagram);
    for (const participant of partsOf(diagram, 'participant')) this.roleOf(participant);
  }

  roleOf(participant: XmlElement): string {
    const name = nameOf(participant);
    if (name !== undefined) this.participants.add(name);
    const role = this.roleMapping.lookUp([labelOf(participant), idOf(participant)]) ?? labelOf(participant);
    const first = this.roles.get(nameKey(role)) ?? role;
    this.roles.set(nameKey(role), first);
    if (!this.participantOf.has(first)) this.participantOf.set(first, labelOf(participant));
    return first;
  }

  /** Checks that a reference which must be to a participant is. */
  participant(owner: XmlElement, element: XmlElement): XmlElement {
    if (element.name === 'participant') return element;
    return this.document.fail(
      owner,
      `${mention(owner)} refers to ${mention(element)}, which is not a participant.`,
    );
  }

  /** A message flow and its message, which may each have a name. */
  namesakesOf(flow: XmlElement | undefined): XmlElement[] {
    return flow ? [...this.document.targets(flow, 'messageRef'), flow] : [];
  }

  interaction(element: XmlElement, traits: Omit<Interaction, 'id' | 'line'>): Interaction {
    const interaction = this.interactions.get(element) ?? {
      id: idOf(element),
      ...traits,
      line: element.line,
    };
    this.interactions.set(element, interaction);
    return interaction;
  }

  step({ interaction, from, to, namesakes, half, binders = [], operation }: StepOutline): Step {
    const written = namesakes.map(nameOf).filter((name) => name !== undefined);
    const mapped = this.operationMapping.lookUp([...namesakes.map(idOf), ...written]);
    const { names, pattern: given } = mapped ?? { names: written };
    const isPlainReturn = half === 'return' && names.length === 0 && given?.operation === undefined;
    const pattern = given && isPlainReturn ? forReplies(given) : given;
    const expected = {
      from: this.roleOf(from),
      to: this.roleOf(to),
      operation: operation ?? names[0] ?? written[0] ?? interaction.id,
      kind: half === 'return' ? 'reply' : 'request',
      interaction,
    } as const;
    const step = { id: this.steps.length, expected, names, written, pattern, half, binders };
    this.steps.push(step);
    return step;
  }
}
