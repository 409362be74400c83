import type { Message } from '../messages/message';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Knowledge } from './inquiry';
import { knownStreams } from './streams';

/** For a pattern that has a frame's own ends and data, beside the address of its stream. */
function openerOfMeantFrame(pattern: MessagePattern, { seen }: Knowledge): Message | undefined {
  const { method, url, path, query, ...ofFrame } = pattern;
  const address = Object.entries({ method, url, path, query }).filter(([, value]) => value !== undefined);
  if (address.length === 0) return undefined;
  const ofCall = Object.fromEntries(address);
  return seen.find((one) => one.stream && matchesPattern(ofFrame, one) && matchesPattern(ofCall, one.stream))
    ?.stream;
}

/** Tells of a pattern that looks in a stream's request, or in the head of its reply, for what is in its frames. */
export function mistakenForHead(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  const { body, headers, ...rest } = pattern;
  const { kind, method, url, path, query } = pattern;
  const leavesFramesOut =
    isForReplies(pattern) || kind === 'request' || (method ?? url ?? path ?? query) !== undefined;
  if ((body ?? headers) === undefined || !leavesFramesOut) return undefined;
  const streams = knownStreams(knowledge);
  if (streams.length === 0) return undefined;
  const isSameCall = (one: Message, other: Message): boolean =>
    one.from === other.from && one.to === other.to && one.operation === other.operation;
  const isHead = (one: Message): boolean =>
    !one.body && streams.some((stream) => isSameCall(stream, one.opener));
  const matching = (messages: readonly Message[]): Message[] =>
    messages.filter((one) => !one.stream && matchesPattern(rest, one));
  // The request of a stream from before a reset is no longer among the messages.
  const listed = matching(knowledge.seen);
  const alike = listed.length > 0 ? listed : matching(streams);
  const heads = alike.filter(isHead);
  const data = { ...(body !== undefined && { body }), ...(headers && { headers }) };
  const isMeant = (frame: Message): boolean =>
    heads.some(({ opener }) => isSameCall(opener, frame.opener)) && matchesPattern(data, frame);
  const isMistaken =
    heads.length > 0 &&
    ((body !== undefined && heads.length === listed.length) ||
      knowledge.seen.some((one) => one.stream && isMeant(one)));
  const head = isMistaken ? heads[0] : listed.length === 0 && openerOfMeantFrame(pattern, knowledge);
  if (!head) return undefined;
  const stream = `{ operation: "${head.template}" }`;
  return `that call opens a stream, whose data is in its frames. Write stream: ${stream} in place of what only a request or a reply has.`;
}
