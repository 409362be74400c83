import { isPlainObject } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { isBrokerEvent } from '../messages/message-facts';
import { isForAnswerEvents, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { isHttpName, methodIn } from '../patterns/path-template';
import { reachOf, textOf, type Knowledge, type Reach } from './inquiry';
import { mistakenRecord } from './mistaken-record';
import { mistakenStatus } from './mistaken-status';
import { mistakenUrl } from './mistaken-url';
import { operationsFor } from './operations';
import { lookAlikeField, unknownFields } from './unknown-fields';
import { unknownMethod } from './unknown-method';
import { calleesFor, unknownOperation } from './unknown-operation';
import { unknownParty } from './unknown-party';

/** Tells of fields that no message of one kind has together. */
function contradiction(pattern: MessagePattern, reach: Reach): string | undefined {
  const given = (fields: readonly (keyof MessagePattern)[]): string | undefined =>
    fields.find((field) => pattern[field] !== undefined && typeof pattern[field] !== 'function');
  const ofRequest = !reach.requests && reach.replies && given(['method', 'url', 'path', 'query']);
  if (ofRequest)
    return `a reply has no ${ofRequest}. Write answers: { ${ofRequest}: ... } for its request's.`;
  const ofReply = !reach.replies && (given(['status', 'answers']) ?? (pattern.failed === true && 'failed'));
  if (ofReply) return `only a reply has "${ofReply}".`;
  const method = textOf(pattern.method) ?? methodIn(textOf(pattern.operation) ?? '');
  return method ? unknownMethod(method) : undefined;
}

/** Tells of a kind of traffic that nobody records here. */
function unrecorded(pattern: MessagePattern, reach: Reach, knowledge: Knowledge): string | undefined {
  const { brokers, callees, isComplete, isFromFile } = knowledge.vocabulary;
  if (isFromFile || (reach.events && brokers.size > 0)) return undefined;
  if (!reach.requests && !reach.replies) return 'no broker records here, so there are no events.';
  if (isComplete || calleesFor(pattern, reach, knowledge).length > 0) return undefined;
  const roles = [...new Set(callees.map(({ role }) => `"${role}"`))];
  if (roles.length === 0) return brokers.size > 0 ? 'only events are recorded here.' : undefined;
  return `only the calls to ${roles.join(', ')} and their replies are recorded here.`;
}

/** Whether it is about the answer to an event rather than to a call. */
function isAboutAnswerEvent(pattern: MessagePattern, { vocabulary, seen }: Knowledge): boolean {
  if (!isForAnswerEvents(pattern)) return false;
  const { brokers, callees, isFromFile } = vocabulary;
  if (brokers.size === 0 && !(isFromFile && seen.some(isBrokerEvent))) return false;
  const request: MessagePattern = isPlainObject(pattern.answers) ? pattern.answers : {};
  const name = textOf(pattern.operation) ?? textOf(request.operation);
  if (pattern.kind === 'event' || request.kind === 'event') return true;
  if (request.kind === 'request' || textOf(request.method)) return false;
  if (name === undefined) return true;
  return !isHttpName(name) && callees.every((callee) => operationsFor(name, callee.terms()).length === 0);
}

function whyNoAnswerEvent(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  const { from, to, fromService, toService, operation, answers } = pattern;
  return (
    whyNoCallOrEvent({ from, to, fromService, toService, operation, kind: () => true }, knowledge) ??
    (isPlainObject(answers) ? whyNoCallOrEvent(answers, knowledge) : undefined) ??
    lookAlikeField(pattern, knowledge)
  );
}

/**
 * Why the pattern can match no request, reply or broker's event.
 * @param isNested Whether it stands under `answers` or `stream`, and so is for a request.
 */
export function whyNoCallOrEvent(
  pattern: MessagePattern,
  knowledge: Knowledge,
  isNested = false,
): string | undefined {
  if (!isNested && isAboutAnswerEvent(pattern, knowledge)) return whyNoAnswerEvent(pattern, knowledge);
  const reach = reachOf(pattern, isNested);
  const problem =
    unknownParty(pattern, reach, knowledge) ??
    contradiction(pattern, reach) ??
    unrecorded(pattern, reach, knowledge) ??
    unknownOperation(pattern, reach, knowledge) ??
    (isPlainObject(pattern.answers) ? whyNoCallOrEvent(pattern.answers, knowledge, true) : undefined) ??
    unknownFields(pattern, reach, knowledge) ??
    mistakenRecord(pattern, knowledge) ??
    mistakenStatus(pattern, reach, knowledge) ??
    mistakenUrl(pattern, knowledge);
  const isSeen = (message: Message): boolean => matchesPattern(pattern, message);
  return problem === undefined || (isNested && knowledge.seen.some(isSeen)) ? undefined : problem;
}
