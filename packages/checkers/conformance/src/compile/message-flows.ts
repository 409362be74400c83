import type { XmlElement } from '@rehearsal/xml';
import { labelOf, mention, nameOf, partsOf } from '../bpmn/bpmn-document';
import type { Place, Step } from '../net/net';
import type { NetBuilder } from '../net/net-builder';
import type { Compilation } from './compilation';

export interface MessageFlow {
  readonly step: Step;
  /** The nodes at its ends; undefined where it touches only a pool. */
  readonly source: XmlElement | undefined;
  readonly target: XmlElement | undefined;
  /** Between two nodes: holds the messages that are sent and not yet taken. */
  readonly mailbox: Place | undefined;
}

/** The element and all that it is inside of. */
export function lineageOf({ document }: Compilation, element: XmlElement | undefined): XmlElement[] {
  const lineage: XmlElement[] = [];
  for (let at = element; at !== undefined; at = document.parentOf(at)) lineage.push(at);
  return lineage;
}

export function readMessageFlows(
  compilation: Compilation,
  net: NetBuilder,
  collaboration: XmlElement,
): MessageFlow[] {
  const { document } = compilation;
  const pools = partsOf(collaboration, 'participant');
  return partsOf(collaboration, 'messageFlow').map((flow) => {
    const end = (side: string): [pool: XmlElement, node: XmlElement | undefined] => {
      const element = document.target(flow, side);
      if (element.name === 'participant') return [element, undefined];
      const lineage = lineageOf(compilation, element);
      const pool =
        pools.find((one) =>
          document.targets(one, 'processRef').some((process) => lineage.includes(process)),
        ) ?? document.fail(flow, `${mention(flow)} touches ${mention(element)}, which is in no pool.`);
      return [pool, element];
    };
    const [[from, source], [to, target]] = [end('sourceRef'), end('targetRef')];
    const own = compilation.namesakesOf(flow).reverse();
    const nodes = [source, target].filter((node) => node !== undefined);
    const namesakes = own.some(nameOf) ? own : [...own, ...nodes];
    const interaction = compilation.interaction(flow, {
      name: labelOf(namesakes.find(nameOf) ?? flow),
      from: labelOf(from),
      to: labelOf(to),
      twoWay: false,
      diagram: labelOf(collaboration),
    });
    const step = compilation.step({ interaction, from, to, namesakes });
    return { step, source, target, mailbox: source && target && net.place() };
  });
}

function leadsTo(
  { document }: Compilation,
  start: XmlElement | undefined,
  goal: XmlElement | undefined,
): boolean {
  const container = start && document.parentOf(start);
  const flows = container ? partsOf(container, 'sequenceFlow') : [];
  const reached = new Set([start]);
  for (const node of reached) {
    for (const flow of flows)
      if (document.target(flow, 'sourceRef') === node) reached.add(document.target(flow, 'targetRef'));
  }
  return reached.has(goal);
}

/** BPMN does not say whether a task that sends and receives asks or answers; its type or its partner shows it. */
export function firstAct(
  compilation: Compilation,
  node: XmlElement,
  sent: readonly MessageFlow[],
  received: readonly MessageFlow[],
): 'send' | 'receive' | 'either' {
  if (node.name === 'sendTask') return 'send';
  if (node.name === 'receiveTask') return 'receive';
  const pairs = sent.flatMap((out) =>
    received.filter(({ step }) => step.expected.from === out.step.expected.to).map((back) => ({ out, back })),
  );
  if (
    pairs.some(
      ({ out }) =>
        out.target?.name === 'receiveTask' && pairs.every(({ back }) => back.source === out.target),
    )
  )
    return 'send';
  const asks = pairs.some(({ out, back }) => leadsTo(compilation, out.target, back.source));
  const answers = pairs.some(({ out, back }) => leadsTo(compilation, back.source, out.target));
  return !asks ? 'receive' : answers ? 'either' : 'send';
}
