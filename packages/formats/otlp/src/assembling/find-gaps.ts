import type { Gap } from '@rehearsal/core';
import { attribute, OURS } from '../span';
import type { Cast } from './cast';
import { isAnswered, type Call } from './find-calls';
import { isOurCall, type SpanForest, type SpanNode } from './span-forest';
import type { Timeline } from './timeline';

/** It is in none of the conversations that were kept, since sampling drops a trace whole. */
const SAMPLED: Gap = {
  reason: 'Its spans say that they are a sample, so whole conversations are missing.',
  conversation: '(sampled away)',
};

/** Tells of the spans that must exist and are not there. A reason has only ids and roles, so it holds no secret. */
export function findGaps(
  forest: SpanForest,
  calls: ReadonlyMap<SpanNode, Call>,
  { cast, timeline }: { cast: Cast; timeline: Timeline },
): Gap[] {
  function problemOf(node: SpanNode): string | undefined {
    const { span, parent, part } = node;
    const { traceId, parentId, links } = span;
    if (parentId !== undefined && parent === undefined && !isOurCall(parentId))
      return forest.find({ traceId, id: parentId })
        ? 'is its own ancestor'
        : `has the parent ${parentId}, which is missing`;
    const lost =
      part === 'consumer' ? links.find((link) => !forest.find(link) && !isOurCall(link.id)) : undefined;
    if (lost) return `got an event from the span ${lost.id}, which is missing`;
    if (part === 'consumer' && span.hasDroppedLinks) return 'has dropped links to the events that it got';
    // Each try has a span, beside the others.
    const resends = Number(attribute(span, 'http.request.resend_count', 'http.resend_count'));
    if (part === 'client' && parent && Math.max(parent.children.length, node.children.length) <= resends)
      return 'is a request that was sent again, and its earlier tries are missing';
    const call = calls.get(node);
    if (call === undefined || call.server || !isAnswered(call) || attribute(span, OURS.outcome))
      return undefined;
    const { role } = cast.callee(call);
    return role !== undefined && cast.heard.has(role)
      ? `called "${role}", whose server span is missing`
      : undefined;
  }

  const gaps: Gap[] = [];
  /** One reason for each trace id that has any. */
  const broken = new Map<string, string>();
  const stated = new Set<string>();
  for (const node of forest.nodes) {
    const { span } = node;
    const reason = attribute(span, OURS.gap);
    if (reason !== undefined) stated.add(reason);
    const problem = broken.has(span.traceId) ? undefined : problemOf(node);
    const owner = problem && (cast.at(node).role ?? 'an unnamed service');
    if (problem)
      broken.set(span.traceId, `The span ${span.id} of "${owner}" in the trace ${span.traceId} ${problem}.`);
  }
  // Links can spread the spans of one trace id over several conversations.
  const told = new Set<string | undefined>();
  for (const node of broken.size === 0 ? [] : forest.nodes) {
    const [reason, conversation] = [broken.get(node.span.traceId), timeline.placementOf(node)?.conversation];
    if (reason === undefined || told.has(conversation)) continue;
    told.add(conversation);
    gaps.push({ reason, conversation });
  }
  if (forest.nodes.some(({ span }) => span.isOfSample)) gaps.push(SAMPLED);
  return [...gaps, ...[...stated].map((reason) => ({ reason }))];
}
