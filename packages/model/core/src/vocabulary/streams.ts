import { isAsymmetricMatcher } from '@rehearsal/support';
import { Message } from '../messages/message';
import { compareValues } from '../patterns/compare-values';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Knowledge } from './inquiry';
import type { Callee } from './terms';

/** A party that is not known may be any. */
export function mayBe(expected: unknown, party: string | undefined): boolean {
  return expected === undefined || party === undefined || compareValues(expected, party);
}

/** Any call that has a route may be answered by a stream, whatever its contract says. Others are declared. */
export function mayStream(callee: Callee): boolean {
  const terms = callee.terms();
  return (
    terms !== undefined && (terms.isOpen || terms.operations.some(({ route, frames }) => route ?? frames))
  );
}

/** What the pattern says of the request that opened the stream. */
export function openerIn({ stream }: MessagePattern): MessagePattern {
  if (!(stream instanceof Message)) return isAsymmetricMatcher(stream) ? {} : (stream ?? {});
  const { from, to, operation } = stream.opener;
  return { from, to, operation };
}

/**
 * Whether a stream that is opened by a call like `request` could have a frame that matches, going by ends and names.
 * @param maySend Narrows down which ends may send the frame.
 */
export function mayCarry(
  request: Message,
  pattern: MessagePattern,
  maySend: (role: string | undefined) => boolean = () => true,
): boolean {
  const opener = openerIn(pattern);
  const goes = (from: string | undefined, to: string | undefined): boolean =>
    maySend(from) && mayBe(pattern.from, from) && mayBe(pattern.to, to);
  const isNamed = ({ operation }: MessagePattern): boolean =>
    operation === undefined || matchesPattern({ operation }, request);
  return (
    (goes(request.to, request.from) || goes(request.from, request.to)) &&
    mayBe(opener.from, request.from) &&
    mayBe(opener.to, request.to) &&
    isNamed(pattern) &&
    isNamed(opener)
  );
}

/** The requests that are known to have opened streams, in this test or an earlier one. */
export function knownStreams({ vocabulary, seen }: Knowledge): Message[] {
  return [...new Set([...vocabulary.streams, ...seen.flatMap(({ stream }) => stream ?? [])])];
}

export function streamsFor(pattern: MessagePattern, knowledge: Knowledge): Message[] {
  return knownStreams(knowledge).filter((request) => mayCarry(request, pattern));
}
