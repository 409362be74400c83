import type { XmlElement } from '@rehearsal/xml';
import { labelOf, mention, partsOf } from '../bpmn/bpmn-document';
import { multiplicityOf } from '../bpmn/multiplicity';
import type { Repetition, Step } from '../net/net';
import { netAround, type NetBuilder, type Span } from '../net/net-builder';
import type { Compilation } from './compilation';

/** What the calls and loops around an activity mean for it. */
export interface Surroundings {
  readonly diagram: string;
  readonly calls: readonly XmlElement[];
  /** Who stands in for the participants of a called choreography. */
  readonly actors: ReadonlyMap<XmlElement, XmlElement>;
  /** The multi-instance roles of which a marker picks one instance for each round. */
  readonly binders: ReadonlyMap<string, Repetition>;
}

interface Task {
  readonly sender: XmlElement;
  readonly receiver: XmlElement;
  readonly call: XmlElement | undefined;
  readonly reply: XmlElement | undefined;
}

function readTask(compilation: Compilation, task: XmlElement): Task {
  const { document } = compilation;
  const end = (flow: XmlElement, side: string): XmlElement =>
    compilation.participant(flow, document.target(flow, side));
  const flows = [...document.targets(task, 'messageFlowRef'), ...partsOf(task, 'messageFlow')];
  const [first, second] = flows;
  if (flows.length > 2)
    document.fail(task, `${mention(task)} has ${flows.length} message flows; a task has at most 2.`);
  if (first && !second)
    return {
      sender: end(first, 'sourceRef'),
      receiver: end(first, 'targetRef'),
      call: first,
      reply: undefined,
    };

  const sender = compilation.participant(task, document.target(task, 'initiatingParticipantRef'));
  if (first === undefined) {
    const others = document.targets(task, 'participantRef').filter((band) => band !== sender);
    if (others[0] === undefined || others.length > 1)
      document.fail(task, `${mention(task)} must have two participants.`);
    return {
      sender,
      receiver: compilation.participant(task, others[0] as XmlElement),
      call: undefined,
      reply: undefined,
    };
  }
  const call = flows.find((flow) => end(flow, 'sourceRef') === sender);
  const reply = flows.find((flow) => flow !== call && end(flow, 'targetRef') === sender);
  if (call && reply) return { sender, receiver: end(call, 'targetRef'), call, reply };
  return document.fail(
    task,
    `the two messages of ${mention(task)} must go from its initiator and back to it.`,
  );
}

export function compileTask(
  compilation: Compilation,
  net: NetBuilder,
  task: XmlElement,
  around: Surroundings,
): Span {
  const { sender, receiver, call, reply } = readTask(compilation, task);
  const interaction = compilation.interaction(task, {
    name: labelOf(task),
    from: labelOf(sender),
    to: labelOf(receiver),
    twoWay: reply !== undefined,
    diagram: around.diagram,
  });
  const parties = { from: around.actors.get(sender) ?? sender, to: around.actors.get(receiver) ?? receiver };

  // A multi-instance participant that no marker has picked an instance of takes part with each of them.
  const each = { least: 1, most: 1, parallel: true, perService: true };
  const binders = (['from', 'to'] as const).flatMap((side) => {
    const marker = around.binders.get(compilation.roleOf(parties[side]));
    if (marker) return [{ side, nest: marker }];
    const multiplicity = multiplicityOf(compilation.document, parties[side]);
    if (multiplicity === undefined) return [];
    each.least = Math.max(each.least, multiplicity.least);
    each.most *= multiplicity.most;
    return [{ side, nest: each }];
  });

  const namesakes = [task, ...compilation.namesakesOf(call)];
  const first = compilation.step({ interaction, ...parties, namesakes, binders, half: reply && 'call' });
  const steps: Step[] = [first];
  if (reply) {
    steps.push(
      compilation.step({
        interaction,
        from: parties.to,
        to: parties.from,
        namesakes: compilation.namesakesOf(reply),
        half: 'return',
        operation: first.expected.operation,
      }),
    );
  }
  return each.most === 1
    ? net.messages(...steps)
    : net.nest(
        netAround((body) => body.messages(...steps)),
        each,
      );
}
