import type { MessagePattern } from '../patterns/message-pattern';
import { textOf, type Knowledge, type Reach } from './inquiry';
import type { Callee } from './terms';

function complaint(role: string, reach: Reach): string {
  const way = reach.requests ? 'request goes from the caller to it' : 'reply goes from it to the caller';
  return `"${role}" is the one that is called here, and a ${way}. Is "${reach.requests ? 'from' : 'to'}" the right field?`;
}

/** In a run it is known who can call whom, so a reply to a role that cannot have made the call is a slip. */
function replyToCallee({ from, to }: MessagePattern, { vocabulary, seen }: Knowledge): string | undefined {
  const [callee, caller] = [textOf(from), textOf(to)];
  const { links, callees, tester } = vocabulary;
  if (caller === undefined || caller === tester || !callees.some(({ role }) => role === caller))
    return undefined;
  if (seen.some((message) => message.kind === 'request' && message.from === caller)) return undefined;
  const calls = (one: string, other: string | undefined): boolean =>
    links.some((link) => link.from === one && link.to !== undefined && (other ?? link.to) === link.to);
  const isAdvertised =
    callee !== undefined && links.some((link) => link.from === undefined && link.to === callee);
  const isSwapped = callee === undefined || callee === tester || calls(callee, caller);
  return isSwapped && !isAdvertised && !calls(caller, callee) ? caller : undefined;
}

/**
 * As in `{ to: 'bank', status: 500 }`, since a reply goes to the caller.
 * @param owners The callees that the pattern may be about; undefined if it may be about other things too.
 */
export function wrongWayRound(
  pattern: MessagePattern,
  reach: Reach,
  owners: readonly Callee[] | undefined,
  knowledge: Knowledge,
): string | undefined {
  const { links, isComplete } = knowledge.vocabulary;
  if (reach.requests === reach.replies) return undefined;
  const swapped = isComplete && reach.replies ? replyToCallee(pattern, knowledge) : undefined;
  if (swapped !== undefined) return complaint(swapped, reach);
  const caller = textOf(reach.requests ? pattern.from : pattern.to);
  if (caller === undefined || !owners?.length || owners.some(({ role }) => role !== caller)) return undefined;
  return links.some(({ from, to }) => from === caller && to === caller)
    ? undefined
    : complaint(caller, reach);
}
