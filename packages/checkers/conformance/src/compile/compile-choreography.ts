import { attributeOf, type XmlElement } from '@rehearsal/xml';
import { labelOf, mention, partsOf } from '../bpmn/bpmn-document';
import { CHOREOGRAPHY_NODES } from '../bpmn/constructs';
import { readFlowGraph } from '../bpmn/flow-graph';
import { multiplicityOf } from '../bpmn/multiplicity';
import type { Net, Place, Repetition } from '../net/net';
import { netAround, NetBuilder, type Span } from '../net/net-builder';
import type { Compilation } from './compilation';
import { compileTask, type Surroundings } from './compile-task';
import { waysIn, wireFlows } from './wire-flows';

const ONCE: Repetition = { least: 1, most: 1, parallel: false };
const LOOP_TYPES = ['None', 'Standard', 'MultiInstanceSequential', 'MultiInstanceParallel'];

function compileCall(
  compilation: Compilation,
  net: NetBuilder,
  call: XmlElement,
  around: Surroundings,
): Span {
  const { document } = compilation;
  const [called] = document.targets(call, 'calledChoreographyRef');
  // Like an empty sub-choreography, it holds the place of something not yet drawn.
  if (called === undefined) return net.passage();
  if (called.name !== 'choreography' && called.name !== 'globalChoreographyTask')
    document.fail(call, `${mention(call)} calls ${mention(called)}, which is not a choreography.`);
  if (around.calls.includes(called))
    document.unsupported(call, `recursion, as in ${mention(call)},`, 'Use a loop.');
  const actors = new Map(around.actors);
  for (const association of partsOf(call, 'participantAssociation')) {
    const outer = compilation.participant(association, document.target(association, 'outerParticipantRef'));
    actors.set(document.target(association, 'innerParticipantRef'), around.actors.get(outer) ?? outer);
  }
  compilation.enter(called);
  const inside = { ...around, actors, calls: [...around.calls, called], diagram: labelOf(called) };
  if (called.name === 'globalChoreographyTask') return compileTask(compilation, net, called, inside);
  return net.nest(compileBody(compilation, called, inside), ONCE);
}

function compileActivity(
  compilation: Compilation,
  net: NetBuilder,
  element: XmlElement,
  around: Surroundings,
): Span {
  const { document } = compilation;
  const once = (builder: NetBuilder, inside: Surroundings): Span => {
    if (element.name === 'choreographyTask') return compileTask(compilation, builder, element, inside);
    if (element.name === 'callChoreography') return compileCall(compilation, builder, element, inside);
    return builder.nest(compileBody(compilation, element, inside), ONCE);
  };
  const loopType = attributeOf(element, 'loopType')?.trim() ?? 'None';
  if (!LOOP_TYPES.includes(loopType))
    document.unsupported(
      element,
      `the loopType "${loopType}" of ${mention(element)}`,
      `Use one of: ${LOOP_TYPES.join(', ')}.`,
    );
  if (loopType === 'None') return once(net, around);

  const repetition = { least: 1, most: Infinity, parallel: loopType === 'MultiInstanceParallel' };
  const binders = new Map(around.binders);
  for (const band of loopType === 'Standard' ? [] : document.targets(element, 'participantRef')) {
    const actor = around.actors.get(band) ?? band;
    if (multiplicityOf(document, actor)) binders.set(compilation.roleOf(actor), repetition);
  }
  return net.nest(
    netAround((body) => once(body, { ...around, binders })),
    repetition,
  );
}

function compileBody(compilation: Compilation, container: XmlElement, around: Surroundings): Net {
  const net = new NetBuilder();
  const nodes = readFlowGraph(compilation.document, container, CHOREOGRAPHY_NODES);
  const spans = new Map(
    nodes.map((node) => {
      const isActivity = /choreography/i.test(node.element.name);
      return [node, isActivity ? compileActivity(compilation, net, node.element, around) : net.passage()];
    }),
  );
  const scope = new Set<Place>();
  wireFlows(compilation, { net, spans, ends: [], scope });
  const start = net.place();
  for (const first of waysIn(compilation, container, nodes))
    net.move(
      [start],
      first.flatMap((node) => spans.get(node)?.entry ?? []),
    );
  const built = net.build(start);
  for (const place of built.places) scope.add(place);
  return built;
}

export function compileChoreography(compilation: Compilation, choreography: XmlElement): Net {
  compilation.enter(choreography);
  const around = {
    diagram: labelOf(choreography),
    calls: [choreography],
    actors: new Map(),
    binders: new Map(),
  };
  return compileBody(compilation, choreography, around);
}
